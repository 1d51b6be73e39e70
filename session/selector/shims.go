package selector

const CommentSlip, QuoteSlip = TrailingComment, CurlyQuotes // SHIM

func Slip(text string) (int, string) { return FindMistake(text) } // SHIM

func (s *Selector) Reach() Start { return s.Start() } // SHIM
