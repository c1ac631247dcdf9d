import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, ErrorAlert, Field } from "./components.tsx";
import { session } from "./session.ts";
import { signIn } from "./token.ts";

export function SignInScreen(): VNode {
  const [text, setText] = useState("");
  const [error, setError] = useState<string>();
  const onInput = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    setText(currentTarget.value);
    setError(undefined);
  };
  const onSubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const token = /^https?:.*[?&]token=(\w+)/.exec(text.trim())?.[1] ?? text.trim();
    if (await signIn(token)) await session.refreshStatus();
    else setError("The server did not accept this token.");
  };
  return (
    <main class="screen">
      <form class="welcome sign-in" onSubmit={onSubmit}>
        <h1>This page needs a token</h1>
        <p>
          Open the address that <b>axiomine serve</b> printed, or paste it here. It changes each time the server starts.
          If you set <b>AXIOMINE_TOKEN</b>, enter its value.
        </p>
        <Field label="Token or address">
          {(id) => <input id={id} type="password" autocomplete="off" required value={text} onInput={onInput} />}
        </Field>
        <Button variant="primary">Sign in</Button>
        <ErrorAlert text={error} />
      </form>
    </main>
  );
}
