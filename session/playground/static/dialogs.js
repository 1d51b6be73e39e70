import { find, onClick, say } from './dom.js';

const modal = find('#modal', HTMLDialogElement);

onClick('#alert', () => {
  alert('The kettle has boiled.');
  say('The alert was answered');
});

onClick('#confirm', () => say(confirm('Empty the teapot?') ? 'Emptied the teapot' : 'Kept the tea'));

onClick('#prompt', () => {
  const name = prompt('Who is the tea for?', 'me');
  say(name === null ? 'No tea for anyone' : `Tea for ${name}`);
});

onClick('#newsletter', () => {
  modal.returnValue = '';
  modal.showModal();
});

modal.addEventListener('close', () => {
  say(modal.returnValue ? `Joined as ${find('#address', HTMLInputElement).value}` : 'Did not join');
});

onClick('#popup', () => window.open('/help', '_blank', 'width=520,height=320'));
