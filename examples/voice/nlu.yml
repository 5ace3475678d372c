# Requests that people word in many ways, as Rasa's examples. They go beside voice.yaml, or alone.
version: "3.1"
nlu:
  - intent: PlayMusic
    examples: |
      - play some [jazz](genre)
      - put on [blues](genre) in the [kitchen](place)
      - play something by [nina simone](artist)
      - i want to hear [miles davis](artist)
      - can you play [classical](genre) music
      - start some [rock](genre) in the [lounge](place)
      - let's listen to [the beatles](artist)
      - play a song by [bob dylan](artist) in the [bedroom](place)
      - put some [folk](genre) music on
      - play [reggae](genre) in the [garden](place) please
  - intent: OrderCoffee
    examples: |
      - make me a [large](size) [latte](drink)
      - brew an [espresso](drink)
      - i'd like a [small](size) [cappuccino](drink)
      - get me a [big]{"entity": "size", "value": "large"} [americano](drink)
      - make a [flat white](drink) please
      - can you brew a [small](size) [mocha](drink)
      - pour me a cup of coffee
      - prepare a [large](size) [americano](drink)
      - i need an [espresso](drink)
      - make some coffee
  - intent: AskWeather
    examples: |
      - what's the weather like in [london](city)
      - will it rain [tomorrow](day)
      - is it going to be sunny in [paris](city) on [friday](day)
      - how cold is it outside
      - what is the forecast for [monday](day)
      - do i need an umbrella [today](day)
      - how warm will it be in [madrid](city) [tomorrow](day)
      - is it snowing in [oslo](city)
      - what will the weather be on [sunday](day)
      - will it be windy [today](day) in [new york](city)
  - intent: LostKeys
    examples: |
      - i can't find my keys
      - where are my keys
      - i have lost my keys
      - my keys are missing
      - i don't know where my keys are
      - have you seen my car keys
      - i misplaced the house keys
      - the keys aren't in my pocket
      - where did i leave my keys
      - i cannot remember where i put the keys
  - synonym: lounge
    examples: |
      - living room
      - sitting room
  - lookup: genre
    examples: |
      - hip hop
      - country
      - soul
      - techno
