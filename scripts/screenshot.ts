// Writes the README's picture of the annotation workspace. The notes are fictitious and model-written.

import { withPage, withServer } from "../bench/speed/server-process.ts";

const dischargeSummary = `Admitted on 12 March 2026 with fever and productive cough.
She denies chest pain.
Her mother had breast cancer.

Temperature 38.9 °C. CRP 142 mg/L. Hemoglobin 10.2 g/dL.
Chest radiography showed pneumonia of the right lung.
Pulmonary embolism was ruled out.

Pneumonia was treated with amoxicillin 1 g three times daily for 7 days.
Warfarin was stopped because of a hematoma of the thigh.
Return if dyspnea worsens.
`;

const otherNotes = {
  "emergency-0388": "Fall at home. No loss of consciousness. Possible fracture of the left wrist.",
  "cardiologie-0127": "Douleur thoracique depuis hier. Troponine négative. Pas de dyspnée.",
  "clinic-0951": "Follow-up of type 2 diabetes. HbA1c 7.4%. Continue metformin 500 mg twice daily.",
  "radiology-0230": "No pleural effusion. Small nodule in the left upper lobe, unchanged.",
  "urgences-0764": "Lombalgie aiguë sans déficit moteur. Paracétamol 1 g si douleur.",
  "nursing-0519": "Slept well. Mild nausea after morphine. Wound is clean and dry.",
  "clinic-0874": "Asthma is well controlled on budesonide. No wheezing.",
};

await withServer(["--vocab", "builtin"], (url) =>
  withPage(url, "#tag", async (page) => {
    const notes = Object.entries({ "discharge-0412": dischargeSummary, ...otherNotes });
    await page
      .getByLabel("Choose files")
      .setInputFiles(
        notes.map(([name, text]) => ({ name: `${name}.txt`, mimeType: "text/plain", buffer: Buffer.from(text) })),
      );
    const openNote = async (name: string): Promise<void> => {
      await page.getByRole("option", { name }).click();
      await page.locator(".sheet[aria-busy=false]").getByRole("heading", { name }).waitFor();
    };
    await page.locator(".sheet").waitFor();
    await page.locator(".job").first().waitFor({ state: "detached" });
    await page.getByRole("button", { name: "All", exact: true }).click();
    for (const [index, name] of ["clinic-0874", "radiology-0230", "clinic-0951"].entries()) {
      await openNote(name);
      await page.keyboard.press("a");
      await page.getByText(`${index + 1} of ${notes.length} reviewed`).waitFor();
    }
    await openNote("discharge-0412");
    await page.getByRole("option", { name: "CHEM amoxicillin" }).click();
    await page.locator(".job, .notice").first().waitFor({ state: "detached" });
    await page.mouse.move(0, 0);
    // The state directory is a temporary one, so its path is hidden.
    await page.evaluate('document.querySelector(".files").style.visibility = "hidden"');
    await page.screenshot({ path: "docs/annotation.png" });
  }),
);
