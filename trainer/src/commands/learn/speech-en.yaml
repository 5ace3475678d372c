# What learning knows of English, apart from any task.

# The words that open a question.
questions: [what, what's, whats, which, who, who's, whose, when, where, where's, why, how, how's, is, are, do, does, did]
# The words that may be added to a template's own without changing what an order asks for,
in_orders: [put, give, get, make, set, have, let, go, bring, turn, switch, change, adjust, me, us, to, at, for, of, in, into, "on", onto]
# and to those of any other template.
in_others: [tell, show, give, know, check, me, us, what, what's, is, are, it, to, at, for, of, in]
# The words that may turn an order into its opposite, and the prefixes that do so to its verb.
reversals: [stop, cancel, undo, abort, halt, pause, quit, end, kill, delete, remove, disable, "off", "no", without]
reversing_prefixes: [un, de]
# Speech that is out of scope. Each _ becomes a word that is drawn at random, so these have the
# shapes of requests and no subject of their own.
frames:
  - (what|who) (is|was|are|were) [the|a] _ [_]
  - (what|who)('s| is| was) the [best|first|most] _ (of|in|for) [the] _ [_]
  - (what|which) [kind of] _ (has|have|is|are|makes) the [most|best] _ [in _]
  - what (do|does|did) [the|a] _ [_] (mean|do|look like|have)
  - what (should|can|do) i (do|use|get) (for|about|with|if) [my|a] _ [_]
  - what (happened|happens) (to|in|when) [the] _ [_]
  - what are (some|the) [good] _ (for|of|on) _
  - who _ [the] _ [_] [last year]
  - (when|where|why) (is|was|are|were|did|do|does|will) [the|my] _ [_] _
  - where (can|do|should) i _ [a|some|the] _ [_]
  - how (do|can|should) (i|you|we) _ [a|my|the] _ [_]
  - how (much|many) _ (is|are|does|do|can) [a|the|my] _ [_]
  - how (long|far|old|big|much|often) (is|was|does|do|has) [it take to|a|the] _ [_]
  - how (is|are|does|did) [the|a|my] _ [_] [work|doing]
  - how to _ [a|the] _
  - (is|are|was) (the|my|there a|it) _ [_] [(in|for|to) _]
  - (do|does|did|can|will|has) [the|my] _ _ [a|the] [_]
  - (do|did|can|have|would|are) you _ [about|a|the|my] _
  - (can|should|do|did|am|will) i _ [a|my|the] _ [(with|in|for) _]
  - "[can you |please ](tell me|explain|teach me) [about|how to|the|what] _ [of] [_]"
  - "[can you |please ](give me|help me with|list) [a|the|some|my] _ _"
  - "[can you |please ]_ (the|my|a|this|some) _ [(to|for|with|from|at|in) [the|my] _]"
  - i (need|want|would like) to (know|_) [about|the|my|a] _ [_]
  - i (need|want|have|like) [a|some|my] _ [(for|with) _]
  - (i|we|he|she|they) (was|were|had|did not|never|just|really) _ [the|a|my] _ [_]
  - (i'm|it's|that's|he's|she's|we're|you're|there's) [not|so|a|very|really] _ [(about|of|with) _]
  - (my|the|this|that|our|his|her) _ (is|was|has|will be|needs) [not|a|the|very] _ [_]
  - i (think|know|thought|guess) [that] [the|my] _ (is|was|are) _
  - (is|are) [there] [any] _ _ [in _]
  - (what|which|how many) _ _ [(in|on|for) _]
  - (a|the) _ (of|on|in) _
  - _ [_] [(and|of|the|in|a) _] [_]
