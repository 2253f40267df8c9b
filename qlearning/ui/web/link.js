// Shows a share link. Only the browser knows the app's real address under a sub-path or in a frame.

export default function ({ data, parentElement }) {
  const [field, button] = ["input", "button"].map((tag) => parentElement.querySelector(tag));
  const path = location.pathname.replace("/~/+", "");  // Community Cloud's frame; the page outside has none
  field.value = location.origin + path + data.query;
  parentElement.querySelector("p").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  field.onfocus = () => field.select();
  button.textContent = "Copy link";
  button.onclick = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
  };
}
