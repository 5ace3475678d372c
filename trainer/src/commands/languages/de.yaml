# German. docs/commands.md says what each key does.
fillers: ["ä(h|hm)", "h(m|mm)"]
openers: [(ok|okay|also|hey|hallo|so|ja|zuerst|und), (kannst|könntest|würdest) du]
asides: [(bitte|mal|doch|jetzt|sofort|kurz|einfach|für mich)]
closers: ["danke[ schön| sehr]", vielen dank]
also: [auch]
joiners: [und, dann, und dann, danach, außerdem, sowie]
corrections: [(nein|nee|warte|moment|ich meine|ich meinte|besser gesagt|sorry)]
withdrawals: [(nein|doch nicht|lieber nicht|vergiss (es|das)|lass (es|das)|abbrechen)]
negations: ["(nicht|nie|niemals|kein[e|en|em|er])"]
conditions: [(wenn|falls|sobald|solange|bis|bevor|nachdem|außer|morgen|später|heute (abend|nacht))]
reports: [(sagte|sagt|gesagt|meinte|rief)]
musings: ["(soll|sollte|muss|darf|kann) ich", (warum|wieso|weshalb)]
determiners: ["d(er|ie|as|en|em)", "(ein|mein|unser)[e|en|em|er]", alle]
prepositions: [in, im, auf, am, für, mit, von, zum, zur]
binders: [ist, sind, zu, soll, ich, du, wir]
numbers:
  two_to_9: zw(ei|o){=2}|drei{=3}|vier{=4}|fünf{=5}|sechs{=6}|sieben{=7}|acht{=8}|neun{=9}
  one_to_9: ein[s|e|en|er|em]{=1}|<two_to_9>
  teens: zehn{=10}|elf{=11}|zwölf{=12}|(drei{=3}|vier{=4}|fünf{=5}|sech{=6}|sieb{=7}|acht{=8}|neun{=9})zehn{=10}
  tens: zwanzig{=20}|drei(ß|ss)ig{=30}|vierzig{=40}|fünfzig{=50}|sechzig{=60}|siebzig{=70}|achtzig{=80}|neunzig{=90}
  to_99: <one_to_9>|<teens>|[<one_to_9>[ ]und[ ]]<tens>
  to_999: <to_99>|(<to_99*100>[ ]|{=100})hundert[[ ][und[ ]]<to_99>]
  whole: null|<to_999>|(<to_999*1000>[ ]|{=1000})tausend[[ ][und[ ]]<to_999>]
  unsigned: <whole>[ komma (null|<one_to_9*0.1>)|[ ]einhalb{=0.5}]|anderthalb{=1.5}
  cardinal: <unsigned>|minus <unsigned*-1>
  amount: <decimal:0..999999>|<unsigned>|[eine ]halbe{=0.5}
  from_minutes: <amount*60> minute[n][ [und ]<amount> sekunde[n]]|<amount> sekunde[n]
  duration: <amount*3600> stunde[n][ [und ]<from_minutes>]|<from_minutes>|[eine ]viertel[ ]stunde{=900}
  small: <digits>|<to_99>
  time:
    - <small:0..23*3600>[ uhr[ <small:1..59*60>]]|<digits:0..23*3600>:<two_digits:0..59*60>[ uhr]
    - (viertel{=900}|<small:1..29*60>) nach <small:1..12*3600>
    - (halb{=-1800}|(viertel{=-900}|<small:1..29*-60>) vor) (<small:2..12*3600>|<small:1..1>{=46799})
