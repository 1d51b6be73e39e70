package session_test

import "testing"

func TestClickSendsTrustedEventsInOrder(t *testing.T) {
	d := drive(t, `<button id="b">Go</button><script>
		for (const type of ['mouseover', 'mousedown', 'mouseup', 'click']) b.addEventListener(type, e => log(type + ' ' + e.isTrusted))</script>`)
	d.must(d.click("Go"))
	d.Expect(t, "mouseover true", "mousedown true", "mouseup true", "click true")
}
