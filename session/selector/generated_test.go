package selector

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestGeneratedNamesAreToldFromWrittenOnes(t *testing.T) {
	generated := `:r1: «r2a» _r_1b_ radix-:R3: css-1q2w3e css-abcdef sc-bdVaJa bdVaJa kXyZaB Button_primary__x7Fq2 Card_title__abcde
		_button_1a2b3_1 ember123 mui-5 mat-input-0 jss12 react-select-2-input ext-gen1023 v-12 x1n2onr6 btn-8f3a9c btn_a81f
		3f2504e0-4f89-11d3-9a0c-0305e82c3301 item-1699999999 headlessui-menu-button-1 svelte-xyz btn-xkqzt`
	for name := range strings.FieldsSeq(generated) {
		if !looksGenerated(name) {
			t.Errorf("%s passes as written by hand", name)
		}
	}
	written := `pay products search-input nav__link card__title--large btnSave signInForm MuiButton-root userId strengths
		address2 order-417 identity2 main_menu i18n-picker todo-list btn htmlEditor fileURL myURL video1 größe`
	for name := range strings.FieldsSeq(written) {
		if looksGenerated(name) {
			t.Errorf("%s is taken as generated", name)
		}
	}
}

func TestAGeneratedNamesShapeFitsTheNextBuilds(t *testing.T) {
	for old, next := range map[string]string{
		"Button_primary__x7Fq2": "Button_primary__a-9Zk",
		"css-1q2w3e":            "css-zzz",
		"btn-8f3a9c":            "btn-77aa01",
		"_button_1a2b3_1":       "_button_9z8y7_14",
		"ember123":              "ember98",
	} {
		shape := regexp.MustCompile("^" + generatedPattern(old) + "$")
		if !shape.MatchString(next) || shape.MatchString("other-8f3a9c") {
			t.Errorf("%s has the shape %s", old, shape)
		}
	}
}

func TestOnlyClassesThatSayWhatAnElementIsAreStable(t *testing.T) {
	got := stableClasses("remove is-active px-4 md:flex text-red css-1q2w3e Mui-focused cart-row")
	if want := []string{"remove", "cart-row"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
