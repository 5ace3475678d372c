# Portuguese. docs/commands.md says what each key does.
fillers: ["h(um|ã|mm)", "ah[n]"]
openers: [(ok|então|olá|oi|ei|bom|primeiro|e), "[você ](pode[s]|poderia[s])", (quero|queria|preciso) que]
asides: [(por favor|agora|já|para mim|pra mim)]
closers: [obrigad(o|a), valeu]
also: [também]
joiners: [e, depois, e depois, em seguida]
corrections: [(não|espera|aliás|quer dizer|ou melhor|desculpa|digo)]
withdrawals: [(não|esquece|deixa (pra|para) lá|deixa estar|melhor não|cancela isso)]
negations: [(não|nunca|jamais|nem)]
conditions: [(se|caso|quando|enquanto|até|assim que|antes (de|que)|depois (de|que)|exceto|menos|amanhã|mais tarde)]
reports: [(disse|diz|falou|pediu|mandou)]
musings: [(devo|será que|por que|porque)]
determiners: ["(o|a|meu|minha|nosso|nossa)[s]", "um[a]", tod(o|a)s]
prepositions: [em, "n(o|a)[s]", de, "d(o|a)[s]", para, com]
binders: [é, está, que, eu, você]
numbers:
  one_to_9: um[a]{=1}|d(oi|ua)s{=2}|três{=3}|quatro{=4}|cinco{=5}|seis{=6}|sete{=7}|oito{=8}|nove{=9}
  teens:
    - dez{=10}|onze{=11}|doze{=12}|treze{=13}|(ca|qua)torze{=14}|quinze{=15}|dez(e|a)sseis{=16}
    - dez(e|a)ssete{=17}|dezoito{=18}|dez(e|a)nove{=19}
  tens: vinte{=20}|trinta{=30}|quarenta{=40}|cinquenta{=50}|sessenta{=60}|setenta{=70}|oitenta{=80}|noventa{=90}
  to_99: <one_to_9>|<teens>|<tens>[ e <one_to_9>]
  hundreds: cento{=100}|(duz{=200}|trez{=300}|quinh{=500}|<one_to_9:4..9*100>c)ent(o|a)s
  to_999: <to_99>|cem{=100}|<hundreds>[ e <to_99>]
  whole: zero|<to_999>|(<to_999*1000> |{=1000})mil[ [e ]<to_999>]
  unsigned: <whole>[ vírgula (zero|<one_to_9*0.1>)| e mei(o|a){=0.5}]
  cardinal: <unsigned>|menos <unsigned*-1>
  amount: <decimal:0..999999>|<whole>|mei(o|a){=0.5}
  from_minutes: <amount*60> minuto[s][ e meio{=30}| [e ]<amount> segundo[s]]|<amount> segundo[s]
  duration: <amount*3600> hora[s][ e meia{=1800}| [e ]<from_minutes>]|<from_minutes>
  small: <digits>|<to_99>
  time:
    - (<small:0..23*3600>[ hora[s]]|meio dia{=43200}|meia noite)[ e (meia{=1800}|<small:1..59*60>)]
    - <digits:0..23*3600>(:|h)<two_digits:0..59*60>
