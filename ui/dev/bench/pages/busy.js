// Changes a control's name and a style in every frame, as a live dashboard does.
const ticker = document.createElement('button');
document.querySelector('ul')?.before(ticker);

/** @param {number} now */
function tick(now) {
  ticker.textContent = `Up for ${Math.round(now)} ms`;
  ticker.style.marginLeft = `${Math.round(now / 16) % 200}px`;
  requestAnimationFrame(tick);
}
requestAnimationFrame(tick);
