# What every language reads: digits, and a time such as 18:30.
numbers:
  digits: "{digits}"
  decimal: "{decimal}"
  two_digits: "{digits:2}"
  time: <digits:0..23*3600>:<two_digits:0..59*60>
