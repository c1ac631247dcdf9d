/**
 * Makes a double click, or a held Enter key, activate a button once. The second activation would apply to whatever the
 * first one displayed, such as the next term. A button with `data-repeats` is exempt.
 */
export function installRepeatGuard(): void {
  const suppressOnButton = (event: Event): void => {
    if (!(event.target instanceof Element && event.target.closest("button:not([data-repeats])"))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && suppressOnButton(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && suppressOnButton(event), true);
}
