// Uses a session's page by keyboard, and leaves what it saw in the body as JSON.
{
  const every = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => every(selector).map((e) => e.textContent);
  const press = (key, shiftKey = false) => {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
    // A page that is only dumped has no focus, and so no events for it.
    document.activeElement.dispatchEvent(new Event("focus"));
    return texts("#chosen")[0];
  };
  const root = document.documentElement;
  root.style.width = "390px";
  const overflow = () => String(document.body.scrollWidth > root.offsetWidth);
  const seen = {
    lanes: every(".lane").map((lane) => `${lane.firstChild.textContent} ${lane.querySelectorAll("button").length}`),
    elements: every("img, script").map((e) => e.localName),
    findings: texts("#played .finding > a"),
    notes: texts("#played .muted"),
    list: texts("#events summary"),
    overflow: [overflow()],
  };
  document.querySelector(".lane button").focus();
  seen.keys = [press("ArrowRight"), press("ArrowDown"), press("End"), press("Home"), press("ArrowRight", true), press("ArrowDown", true)];
  seen.stops = every(".lane").map((lane) => String(lane.querySelectorAll("[tabindex='0']").length));
  const zoom = document.getElementById("zoom");
  zoom.value = "3";
  zoom.dispatchEvent(new Event("input"));
  seen.overflow.push(overflow());
  const view = document.getElementById("lanes-view");
  const left = document.activeElement.offsetLeft - view.scrollLeft;
  seen.zoomed = [String(Math.round(view.scrollWidth / view.clientWidth)), String(left >= 0 && left < view.clientWidth)];
  report(seen);
}
