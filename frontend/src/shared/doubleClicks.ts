/**
 * Drops the second click of a double click if the first put something else under the pointer: Resume in the place of
 * Pause, or a dialog that it would close or confirm. A button that stays, such as a pager's, takes every click.
 */
export function dropStrayClicks() {
  let pressed: Element | null = null;
  function check(event: MouseEvent) {
    const target = event.target as Element;
    if (event.detail === 1) pressed = target.closest("button, a");
    if (event.detail < 2 || !pressed || pressed.contains(target)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", check, { capture: true });
}
