# The README's demo. With dowser on PATH: vhs demo.tape
Output docs/demo.gif
Require dowser

Set Shell bash
Set FontFamily "DejaVu Sans Mono"
Set FontSize 14
Set LetterSpacing 0
Set Width 1100
Set Height 620
Set Padding 14
Set Framerate 10
Set TypingSpeed 90ms
Set CursorBlink false
Set WaitTimeout 60s
Env COLORTERM "truecolor"

Hide
Type "dowser playground:/shop" Enter
Wait+Screen /Total/
Show
Sleep 2s

# Click: a number, then enter.
Type@5ms "12" Sleep 1s Enter
Wait+Screen /Clicked/
Sleep 2s

# The selector lab.
Type "s" Sleep 600ms
Type@5ms "text=Remove"
Wait+Screen /3 matches/
Sleep 2.5s
Ctrl+U
Type@5ms "a:contains('Laptops')"
Sleep 3s
Escape
Sleep 400ms

# Hover.
Type "9" Sleep 800ms Type "h"
Wait+Screen /Hovered/
Sleep 2s

# Hover and click, through two levels of a menu.
Type "8" Sleep 800ms Type "H"
Wait+Screen /choose what to click/
Sleep 1.2s
Type@400ms "jjH"
Wait+Screen /Laptops/
Sleep 1.5s
Enter
Wait+Screen /Clicked/
Sleep 1.5s

# Drag and drop.
Type "2" Sleep 500ms Enter
Wait+Screen /Order tea/
Sleep 1s
Type "8" Sleep 700ms Type "d" Sleep 1s
Type@5ms "/done" Sleep 500ms Enter Sleep 1s Enter
Wait+Screen /Dragged/
Sleep 2s

# The page on the whole screen.
Type "v"
Sleep 3s
