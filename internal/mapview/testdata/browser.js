// What every script that drives a page can use.
const visible = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
const texts = (selector) => visible(selector).map((e) => e.textContent);
const enter = (id, value) => {
  const input = document.getElementById(id);
  input.value = value;
  input.dispatchEvent(new Event("input"));
};
// Takes lists of strings by name, and ends the test.
const report = (seen) => parent.postMessage(`SEEN ${encodeURIComponent(JSON.stringify(seen))} `, "*");
const follow = async (link) => {
  const moved = link.hash !== location.hash && new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  link.click();
  await moved;
};
