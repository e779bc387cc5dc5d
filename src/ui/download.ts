/** Hands the text to the browser as a file to save. */
export function download(fileName: string, text: string, mimeType: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: mimeType }));
  link.download = fileName;
  link.click();
  // Safari reads the blob only after the click has returned.
  setTimeout(URL.revokeObjectURL, 10_000, link.href);
}
