// The gateway's public HTTP API.

const dialog = document.querySelector("#key");
let asking = null;

/** An error that the gateway returned, with its machine-readable `reason`. */
class ApiError extends Error {
  constructor({ reason, message }) {
    super(message);
    this.reason = reason;
  }
}

export function get(path, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return send(`v1/${path}?${new URLSearchParams(given)}`, {});
}

export function post(path, values) {
  const headers = { "Content-Type": "application/json" };
  return send(`v1/${path}`, { method: "POST", body: JSON.stringify(values), headers });
}

/** Make a call and return its JSON. If it is refused for its key, ask for one and try again. */
async function send(url, options) {
  const key = sessionStorage.getItem("key");
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const reply = await fetch(url, { ...options, headers }).catch(() => null);
  const body = await reply?.json().catch(() => null);
  if (reply?.ok && body) return body;
  if (!body?.error) {
    throw new ApiError({
      reason: "UNAVAILABLE",
      message: "The gateway did not answer. Is it running?",
    });
  }
  const why = {
    UNAUTHENTICATED: key ? "That key is wrong." : "This gateway answers only to a key.",
    // If no key was sent, the denial is from a gateway without keys, so asking for one cannot help.
    PERMISSION_DENIED: key && body.error.message,
  }[body.error.reason];
  if (!why) throw new ApiError(body.error);
  if (key !== sessionStorage.getItem("key") || (await askForKey(why))) return send(url, options);
  throw new ApiError({ reason: body.error.reason, message: why });
}

/** Ask for a key, and resolve to whether one was given. Calls refused together share a dialog. */
function askForKey(why) {
  asking ??= new Promise((resolve) => {
    const input = dialog.querySelector("input");
    input.value = "";
    dialog.returnValue = "";
    dialog.querySelector("#key-reason").textContent = why;
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem("key", input.value.trim());
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

const CHUNK_BYTES = 1 << 20;

/** Upload a file in chunks, and return its id. `sent` is called with each chunk's size. */
export async function upload(file, sent) {
  const { id } = await post("file:upload", { name: file.webkitRelativePath || file.name });
  try {
    for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
      const piece = file.slice(offset, offset + CHUNK_BYTES);
      await post("file:upload", { id, offset: String(offset), data: await base64(piece) });
      sent(piece.size);
    }
  } catch (error) {
    await discard(id);
    throw error;
  }
  return id;
}

export const discard = (id) => post("file:delete", { id }).catch(() => {});

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").pop());
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
