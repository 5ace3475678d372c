# English. docs/commands.md says what each key does.
fillers: ["u(m|mm|h|hh|hm)", "er[m]", "ah", "h(m|mm)"]
openers:
  - (ok|okay|alright|all right|right|so|well|oh|hey|hi|hello|yeah|yes|first|next|finally|and|also)
  - (actually|sorry|wait|excuse me|listen|do)
  - ((can|could|would|will) you|(can|could) we) [maybe|perhaps]
  - (can|could) (someone|somebody)
  - (i|we) (want|need|would like) [you] to
  - i'd (like|love) [you] to
  - (let's|let us|go ahead and|go and|try (to|and)|time to|it's time to)
  - (be|make) sure (to|you)
  - (remember|don't forget|do not forget) to
  - be (so kind as|kind enough|able) to
  - (i wonder|i was wondering) if you (could|would|can)
  - (do you think|any chance) you (could|can)
  - (is it|would it be) possible to
  - it would be (great|nice|good) if you could
  - (why don't you|do me a favo[u]r [and])
inflecting_openers: ["(would|do) you mind", mind, (how|what) about]
endings:
  ing: ["", e]
  bbing: b
  dding: d
  gging: g
  lling: l
  mming: m
  nning: n
  pping: p
  tting: t
asides:
  - (please|kindly|just|possibly|quickly|both|again|for (me|us))
  - (now|right now|right away|at once|immediately|real quick|instead|you know)
closers:
  - (thanks|thank you) [(very|so) much|a lot]
  - (cheers|if you (don't mind|would|could|can|please)|(will|would|could|can) you)
also: [too, as well]
joiners: [and, then, and then, also, plus, after that, afterwards, as well as, along with]
corrections:
  - (no|nope|wait|sorry|actually|oops|oh no|or rather|rather|correction|hang on|hold on)
  - (i mean|i meant|make (that|it)|change that to)
  - (scratch that|cancel that|forget that|never mind|on second thought[s])
withdrawals:
  - (no|nope|never mind|nevermind|no need|not (now|yet)|just kidding|i changed my mind)
  - (don't|do not) [bother|do (it|that)]
  - (cancel|scratch|forget|ignore|undo|leave|skip) (that|it)
  - (no|wait|actually) (stop|cancel)
  - (better|maybe|rather) not
negations:
  - (not|never|cannot|nobody|no one|neither|refuse[d|s] to|avoid)
  - (do|does|did|is|are|was|wo|would|should|could|must|need|ca)n't
  - no (need|way|reason|point|circumstances|account)
conditions:
  - (if|unless|when|whenever|once|while|until|till|after|before|as soon as|as long as|in case|provided)
  - (assuming|supposing|providing|so long as|on condition|depending)
  - (except|excluding|apart from|other than|but|and (don't|do not))
  - (tomorrow|tonight|later|overnight|every (day|morning|evening|night|hour|week))
  - (this|in the) (morning|afternoon|evening)
  - (this|next|every) (week|weekend|month|year)
  - (at|on|over) the weekend
  - (on|this|next|every|by) (mon|tues|wednes|thurs|fri|satur|sun)day
  - on (mon|tues|wednes|thurs|fri|satur|sun)days
  - (of|in|on) (january|february|march|april|may|june|july|august|september|october|november|december)
  - in (an hour|half an hour|(a|one) (minute|hour|day|week|month|year)|a (few|couple|while|bit))
  - in (two|three|four|five|six|ten|2|3|4|5|6|10) (minutes|hours|days|weeks|months)
  - at (noon|midnight|sunset|sunrise|dawn|dusk|bedtime|half past|quarter)
  - at (one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)
  - at (1|2|3|4|5|6|7|8|9|10|11|12)[:30][am|pm]
reports:
  - (said|says|told|tells|asked|asks|shouted|yelled|wrote|heard)
  - (he|she|they) (said|says)
musings:
  - (should|shall|did|do|does|must|may|can|could|would|will) (i|he|she|they|anyone|anybody)
  - (should|did|do|have) (we|you)
  - (would|will) we
  - (why|how (do|can|to|would)|what (if|happens)|who|imagine|suppose)
  - (i|we|he|she|they)['ll|'d]
determiners: [the, my, our, a, an, your, this, that, these, those, some, all]
prepositions: [in, on, at, to, of, for, with, from, by, after, before]
binders: [to, is, are, was, were, has, have, should, must, can, will, i, you, we, they]
wishes:
  - (i|we) (want|need|would like|would love|wish|wanna|feel like|have to)
  - (i|we)'d (like|love|prefer)
  - (i'm|i am|we're|we are) (looking (for|to)|in the mood for)
  - (can|could|may) (i|we) [please] (get|have|hear|see|book|order|listen)

numbers:
  one_to_9: one{=1}|two{=2}|three{=3}|four{=4}|five{=5}|six{=6}|seven{=7}|eight{=8}|nine{=9}
  digit: <one_to_9>|zero|oh
  tens: twenty{=20}|thirty{=30}|forty{=40}|fifty{=50}|sixty{=60}|seventy{=70}|eighty{=80}|ninety{=90}
  teens:
    - ten{=10}|eleven{=11}|twelve{=12}|thirteen{=13}|fourteen{=14}|fifteen{=15}|sixteen{=16}
    - seventeen{=17}|eighteen{=18}|nineteen{=19}
  to_99: <one_to_9>|<teens>|<tens>[ <one_to_9>]
  hundreds: <to_99*100> hundred|[a ]hundred{=100}
  to_999: <to_99>|<hundreds>[ [and ]<to_99>]
  thousands: <to_999*1000> thousand|[a ]thousand{=1000}
  to_999999: <to_999>|<thousands>[ [and ]<to_999>]
  whole: zero|<to_999999>|(<to_999*1000000>|a{=1000000}) million[ [and ]<to_999999>]
  tenths: point <digit*0.1>[ <digit*0.01>[ <digit*0.001>]]
  unsigned: <whole>[ <tenths>]
  cardinal: <unsigned>|(minus|negative) <unsigned*-1>

  count: <digits:0..999999>|<to_999>
  three_digits: "{digits:3}"
  fraction: "[a |one ]half{=0.5}|[a |one ]quarter{=0.25}|three quarters{=0.75}"
  # What hassil does not read.
  loose:
    - <count> and <fraction>|<fraction>|<tenths>
    - (minus|negative) (<decimal*-1>|<count*-1> and <fraction*-1>)
    - <digits:1..999*1000>,<three_digits>
  number: <loose>|<ordinal>|a[n]{=1}({before:hour}|{before:minute}|{before:second})
  temperature: <loose>|<count*-1> below[ zero]
  percentage: <count> and <fraction>|<fraction*100>|half( |)way{=50}|full{=100}

  first_to_9th: first{=1}|second{=2}|third{=3}|fourth{=4}|fifth{=5}|sixth{=6}|seventh{=7}|eighth{=8}|ninth{=9}
  to_99th:
    - <first_to_9th>|<tens> <first_to_9th>
    - tenth{=10}|eleventh{=11}|twelfth{=12}|<teens:13..19>th
    - (twen{=20}|thir{=30}|for{=40}|fif{=50}|six{=60}|seven{=70}|eigh{=80}|nine{=90})tieth
  ordinal: "[the ](<to_99th>|<hundreds>(th| [and ]<to_99th>)|{digits}(st|nd|rd|th))"

  # In seconds.
  amount: <decimal:0..999999>|<to_999>[ <tenths>]|<count> and <fraction>|a[n]{=1}|<fraction>[ of][ a[n]]
  days: <amount*86400> day[s][ and <fraction*86400>]
  hours: <amount*3600> hour[s][ and <fraction*3600>]
  minutes: <amount*60> min[ute][s][ and <fraction*60>]
  seconds: <amount> sec[ond][s]
  from_minutes: <minutes>[ [and ]<seconds>]|<seconds>
  from_hours: <hours>[ [and ]<from_minutes>]|<from_minutes>
  # Each part that may follow another takes workspace: a fourth would not fit a 16 KiB chip.
  duration: <days>[ [and ](<hours>[ [and ]<minutes>]|<from_minutes>)]|<from_hours>

  # In seconds since midnight. Without "am" or "pm", an hour is as it was said.
  small: <digits>|<to_99>
  past: "[a ]quarter{=900}|half{=1800}|<small:1..59*60>[ minute[s]]"
  minute: oh <one_to_9*60>|<to_99:10..59*60>|<two_digits:0..59*60>
  clock:
    - <small:0..23*3600>[ o'clock| <minute>]|<digits:0..23*3600>(:|.)<two_digits:0..59*60>
    - <past> (past|after) <small:1..12*3600>
    - <past*-1> (to|before) (<small:2..11*3600>|<small:1..1>{=46799})
  # Here "am" and "pm" go with the twelve, and a part of the day with the time itself.
  to_twelve: <past*-1> (to|before) <small:12..12*3600>
  am: "[ ]a.[ ]m.| in the morning"
  pm: "[ ]p.[ ]m.| in the (afternoon|evening)"
  time:
    - <clock>|noon{=43200}|midday{=43200}|midnight
    - <clock:3600..43199>(<am>|<pm>{=43200})|<clock:43200..46799>(<am>{=-43200}|<pm>)
    - <clock:18000..43199> (at night|tonight){=43200}
    - "<to_twelve>[[ ]p.[ ]m.| in the (morning|afternoon)]"
    - "<to_twelve>([ ]a.[ ]m.| in the evening| at night| tonight){=43200}"
    - <past> (past|after) (noon{=43200}|midnight)|<past*-1> to (noon{=43200}|midnight{=86400})
