package page

import "strconv"

// Count words a number of things whose plural adds an s: "1 tab", "2 tabs".
func Count(n int, noun string) string { return CountAs(n, noun, noun+"s") }

// CountAs is [Count] for any other plural: "1 match", "2 matches".
func CountAs(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
