language: en
intents:
  Switch:
    data:
      - sentences:
          - (turn|switch) ({state};[the] {device})
  Dim:
    data:
      - sentences:
          - (dim|set) [the] (lamp|light) to {level}[%| percent]
  Door:
    data:
      - sentences:
          - "{motion} [the] garage [door]"
  Lock:
    data:
      - sentences:
          - lock [the] [front] door
        slots: { locked: true }
      - sentences:
          - unlock [the] [front] door
        slots: { locked: false }
  Heat:
    data:
      - sentences:
          - set [the] (thermostat|temperature) to {degrees}[ degrees] [in [the] {room}]
  Timer:
    data:
      - sentences:
          - (set|start) a timer for {duration}
  Alarm:
    data:
      - sentences:
          - (wake me [up] at|set an alarm for) {time}
  Station:
    data:
      - sentences:
          - play {station} station
  Shop:
    data:
      - sentences:
          - add {item} to (my|the) [shopping] list
  Clock:
    data:
      - sentences:
          - what time is it
          - what('s| is) the time
lists:
  state:
    values: [{ in: "on", out: true }, { in: "off", out: false }]
  device:
    values: [{ in: "(lamp|light)", out: lamp }, fan]
  motion:
    values: [open, { in: "(close|shut)", out: close }]
  level:
    range: { type: percentage, from: 0, to: 100 }
  degrees:
    range: { type: temperature, from: 5, to: 30, fractions: halves }
  duration:
    range: { type: duration, from: 1, to: 86400 }
  time:
    range: { type: time }
  station:
    range: { type: ordinal, from: 1, to: 20 }
  item:
    wildcard: true
