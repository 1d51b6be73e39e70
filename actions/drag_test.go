package actions_test

import (
	"strings"
	"testing"
)

func TestDragReachesAZoneThatComesWithTheDrag(t *testing.T) {
	t.Parallel()
	const zone = `<p id=bin style='padding:30px' ondragover='return false' ondrop='log(id)'>Bin</p>`
	for name, html := range map[string]string{
		"hidden until then": `<div id=slot hidden>` + zone + `</div><script>show = () => slot.hidden = false</script>`,
		"made only then":    `<div id=slot></div><script>show = () => slot.innerHTML = "` + zone + `"</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, `<p id=card draggable=true ondragstart="setTimeout(show, 50)">Card</p>`+html)
			if message := f.ok("drag #card #bin").Message; !strings.Contains(message, `onto text "Bin"; `) {
				t.Errorf("the message is %q", message)
			}
			f.site.Expect(t, "bin")
		})
	}
}
