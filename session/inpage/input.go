package inpage

// RefusePresses has a document swallow any press until the step ends.
func RefusePresses() Command { return command("refusePresses") }

// RefuseKeys has a document swallow any key until the step ends.
func RefuseKeys() Command { return command("refuseKeys") }
