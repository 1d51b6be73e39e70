package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// timeEach returns a figure of one sample a round.
func (b *bench) timeEach(sample func(round int) (time.Duration, error)) (figure, error) {
	var f figure
	for round := range b.rounds {
		took, err := sample(round)
		if err != nil {
			return f, err
		}
		f.samples = append(f.samples, took)
	}
	return f, nil
}

// tuiOn opens the TUI on a page.
func (b *bench) tuiOn(ctx context.Context, p benchPage) (*tuiTool, *pageRun, error) {
	t, err := b.openTUI(ctx, "about:blank")
	if err != nil {
		return nil, nil, err
	}
	r := &pageRun{bench: b, tool: t, page: p}
	if err := r.visit(); err != nil {
		t.close()
		return nil, nil, err
	}
	return t, r, nil
}

// keyTrial is a keystroke to time: the keys that lead up to it, the key, and a pattern for the frame that answers it.
type keyTrial func(round int) (before []string, key, pattern string)

func (b *bench) timeKey(ctx context.Context, p benchPage, opening string, trial keyTrial) (figure, error) {
	t, _, err := b.tuiOn(ctx, p)
	if err != nil {
		return figure{}, err
	}
	defer t.close()
	time.Sleep(time.Second) // for the page pane to be drawn
	if err := t.prepare(opening); err != nil {
		return figure{}, err
	}
	return b.timeEach(func(round int) (time.Duration, error) {
		before, key, pattern := trial(round)
		if err := t.prepare(before...); err != nil {
			return 0, err
		}
		return t.press(key, pattern)
	})
}

func (b *bench) timeFirstFrame(ctx context.Context) (figure, error) {
	return b.timeEach(func(int) (time.Duration, error) {
		began := time.Now()
		t, err := b.openTUI(ctx, "about:blank")
		if err != nil {
			return 0, err
		}
		defer t.close()
		return t.shown.at.Sub(began), nil
	})
}

func (b *bench) timeKeys(ctx context.Context) (*table, error) {
	result := &table{title: "Keystrokes", method: "Median ms from a keystroke to the frame that answers it, at 160x45.", header: []string{"what", "ms"}}
	for _, row := range []struct {
		name string
		time func() (figure, error)
	}{
		{"start to first frame", func() (figure, error) { return b.timeFirstFrame(ctx) }},
		{"cursor move, 20,000 rows", func() (figure, error) {
			return b.timeKey(ctx, stockPage(20000), "g", func(round int) ([]string, string, string) {
				return []string{""}, "j", fmt.Sprintf(`▸[ +~]*%d `, round+1)
			})
		}},
		{"filter keystroke, 20,000 rows", func() (figure, error) {
			return b.timeKey(ctx, stockPage(20000), "/", func(round int) ([]string, string, string) {
				digit := fmt.Sprint(1 + round%9)
				return []string{clearLine + "book "}, digit, `Elements \d+ of \d+ +/book ` + digit
			})
		}},
		{"lab keystroke, 10,000 controls", func() (figure, error) {
			return b.timeKey(ctx, stockPage(10000), "s", func(round int) ([]string, string, string) {
				digit := fmt.Sprint(round % 10)
				return []string{clearLine + "text=Book 210", ""}, digit, `(?s)\b1 match.*Book 210` + digit
			})
		}},
		{"cursor move to ranked selectors, 10,000 controls", func() (figure, error) {
			return b.timeKey(ctx, stockPage(10000), "5000", func(round int) ([]string, string, string) {
				return []string{""}, "j", fmt.Sprintf(`(?s)Element %d .*getBy`, 5001+round)
			})
		}},
	} {
		f, err := row.time()
		if err != nil {
			f.fail(row.name, err)
		}
		result.add(row.name, f.String())
	}
	return result, ctx.Err()
}

// timeJournal makes a journal as a user would, and times what is made from it.
func (b *bench) timeJournal(ctx context.Context) (*table, error) {
	const steps = 1000
	t, r, err := b.tuiOn(ctx, stockPage(40))
	if err != nil {
		return nil, err
	}
	err = t.prepare(r.last.ref(moveOf("click", 0).target))
	for step := 1; step <= steps && err == nil; step++ {
		_, err = t.press("c", fmt.Sprintf(`Tally %d\.`, r.tally+step))
	}
	t.close()
	if err != nil {
		return nil, err
	}
	result := &table{title: "Evidence", method: "Median ms for a journal of 1,000 steps.", header: []string{"command", "ms"}}
	for _, command := range []string{"report", "report --format markdown", "export --to playwright", "export --to rod", "export --to seleniumbase"} {
		f, err := b.timeEach(func(int) (time.Duration, error) {
			began := time.Now()
			out, err := b.command(ctx, b.dowser, strings.Fields(command)...).CombinedOutput()
			if err != nil {
				return 0, fmt.Errorf("%s: %w: %s", command, err, out)
			}
			return time.Since(began), nil
		})
		if err != nil {
			return nil, err
		}
		result.add("`dowser "+command+"`", f.String())
	}
	return result, nil
}
