# Literal text that is looked for before any template runs. Letter case counts, except in the last two kinds.
version: 1

markers:
  # What the agent's client puts into a message: the tag round a paste, and the label of an attached picture.
  paste_tag: [pasted_content]
  attachment: ['[Image']

  # A line of a log or of a test run is not the user's own prose, so no order is read in it.
  log_opening: [INFO, WARN, DEBUG, ERROR, TRACE, '--- FAIL', '--- PASS', 'not ok ', 'E   ']
  log_first_word: [FAIL, FAILED, PASS, PASSED, SKIP]
  log_ending: [' ... ok', ' ... FAILED']

  # The full stop in "max. 10" does not end the sentence.
  abbreviation: [max]

  # "Ignore test_upload" excuses a failure, and "ignore src/" does not.
  in_test_name: [test, spec]
