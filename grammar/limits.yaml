# Numbers, lengths of time, and the ways of putting a limit on a loop.
version: 1

numbers:
  {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
   twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19,
   twenty: 20, thirty: 30, forty: 40, fourty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90,
   half: 0.5, quarter: 0.25, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10, twentieth: 20}
scales: {quarters: 0.25, couple: 2, dozen: 12, hundred: 100, k: 1000, thousand: 1000, m: 1000000, mil: 1000000, million: 1000000}
seconds:
  {s: 1, sec: 1, secs: 1, second: 1, seconds: 1, m: 60, min: 60, mins: 60, minute: 60, minutes: 60,
   h: 3600, hr: 3600, hrs: 3600, hour: 3600, hours: 3600, half-hour: 1800, day: 86400, days: 86400}

lists:
  scale: couple [of] | dozen | hundred | k | thousand | m | mil | million
  amount: (@number [a] | a &<scale> | &(couple | dozen)) (<scale> [and &@number] | &@word @number)*
  time_unit: s | sec/s | second/s | m | min/s | minute/s | h | hr/s | hour/s | day/s
  duration:
    - (<amount> [and a half] | a | an | [a] (half | quarter) [of] [a | an]) <time_unit> [and a half]
    - '@number (h | hr/s | hour/s) [and] @number [m | min/s | minute/s]'
    - '[a] half-hour | @number quarters of an hour'
  # Only a loop has these; "tries" and "attempts" may be the program's.
  round_unit: iteration/s | iter/s | round/s | loop/s | pass/es | cycle/s | lap/s | turn/s | goes | go
  try_unit: <round_unit> | try | tries | attempt/s | times | shot/s | retries | run/s | stab/s | crack/s
  token_unit: token/s | tok/s
  roughly: about | around | roughly | like | say | maybe | \~ | only | just
  extra: '{more: more | extra | additional | further}'
  measure: >-
    [<roughly>] [{more: another}] ({rounds} [<extra>] <try_unit> | {time} | {tokens} [<extra>] <token_unit>
    | {time: <amount> <extra> <time_unit>}) [<extra>]
  loop_measure: '[<roughly>] ({rounds} [<extra>] <round_unit> | {tokens} <token_unit>)'
  plain_measure: '<loop_measure> | {rounds} <try_unit> | <loop_time>'
  at_most:
    - '[a | with a | with] (max | maximum | limit | cap | budget | ceiling | hard (cap | limit | stop)) [of | is | at | : | =]'
    - at [the] most | up to | no (more | longer) than | not [for] (more | longer) than
    - not (over | past | beyond | exceeding) | without exceeding | capped at | limited to | \< = | ≤ | a total of
  tops: >-
    max | maximum | tops | at [the] [very] most | at the outside | on the clock | limit | cap | budget | total
    | or (less | fewer) | only | at max | time limit
  give_up: >-
    (give up | giving up | stop | stopping | quit | bail | bail out | abort | call it | call it quits | time out | cut it off
    | pull the plug | throw in the towel | halt | tap out | wrap [it] up | end it) [anyway] (after | at | in)
    | (cap | limit | timebox/ed | time-box/ed | time box/ed | bound | restrict | keep) [it | this | yourself | the loop | that]
      (at | to | under | within | for)
    | (dont | do not | never) (go | run | spend | use | take | burn | do | exceed | try | waste | work)
      [for] [(more | longer) than | over | past | beyond | above]
    | (as long as | provided | so long as) (it | you) (stay/s | keep/s it) (under | below | within)
    | (spend/ing | use | using | take | taking | burn | do | try | run) [for] (at most | up to | no more than | max)
    | (stop | quit | give up | bail | or | until) [when | if | once | until] (you | youve | it | we) [have]
      (hit/s | reach/es/ed | use/s/d | spend | spent | burn/ed/t | pass | done | take/s (more | longer) than) [up]
    | you (have | get | got) | youve got | give (it | yourself) | (ill | i can | i) give you | im giving you | allow [yourself]
    | (stay | keep it | keeping it | staying) (under | below | within) | you (can | may) (have | use | spend | take | burn)
    | unless (it | this | that) takes (more | longer) than | (i | we) can [only] (afford | spare)
  limit_name: >-
    (max | maximum) [number of] <try_unit> | max-iterations | max_iterations | <try_unit> [limit | cap | max | budget]
    | max | maximum | limit | cap
  time_name: (max | maximum) (time | duration | runtime) | time [limit | budget | cap | box] | timebox | timeout | deadline
  token_name: (max | maximum) tokens | token/s [limit | budget | cap]
  no_limit: >-
    {unlimited: [with] (no | without [a | any]) [iteration | round | upper] (limit/s | cap | max | maximum
    | ceiling) [on [the] [number of] <try_unit>] | (unlimited | infinite | uncapped | unbounded | endless) [<try_unit>]
    | no max <try_unit> | [take | use | do] (as many | however many) <try_unit> [as] (it takes | you need | needed
    | necessary | you like) | (dont | do not) (limit | cap) (it | [the] [number of] <round_unit>) | <limit_name> [:
    | =] (none | unlimited | infinite | no limit)}
  limit_ends: >-
    <edge> | and | or | then | but | <until> | please | pls | thanks | whichever | ok | okay | if | on (it | this) | though
    | <at_most> | from now on | this time | to (do | get | fix) | so | i | im | stop | for (this | it) | either way | regardless
    | instead | / | in (total | all) | keep (going | at | working | trying) | dont stop | loop <until>

  dollar_unit: dollar/s | buck/s | usd | \$
  other_money: (€ | £ | ¥ | eur | gbp) <amount> | <amount> (€ | £ | euro/s | eur | pound/s | quid | gbp | yen | cents | credits)
  money: '[<roughly>] ([us] \$ {dollars} [usd] | {dollars} <dollar_unit> | {unenforced:<other_money>})'
  spends: (spend/ing | use | using | burn | cost/ing) [<at_most> | only | less than | under]
  money_limit:
    - '[for | with] (<at_most> | <give_up> | <spends>) [<at_most>] <money> [<tops>]'
    - '[with] [a | an] <money> <tops>'
  before_noon: am | a.m | morning | midnight
  after_noon: pm | p.m | afternoon | evening | night | tonight | noon | midday
  part_of_day: am | a.m [.] | pm | p.m [.] | in the (morning | afternoon | evening) | at night | tonight | tomorrow morning
  time_of_day: (@clock [<part_of_day>] | @number (<part_of_day> | oclock [<part_of_day>]) | midnight | noon | midday)
  that_day: today | tonight | tomorrow [morning] | tomorow | tmrw | local [time] | my time | at the latest | latest | sharp
  time_zone: utc | gmt | pst | pdt | est | edt | cst | cdt | mst | cet | cest | bst | ist | jst | pt | et | _ time
  # A time that is not on the user's own clock within a day.
  other_deadline: >-
    <time_of_day> (!<that_day> <time_zone> | [on] <weekday>) | <weekday> [[at] <time_of_day> | morning | night]
    | [the] morning | tomorrow [morning]
  stops_by:
    - >-
      (stop | stopping | quit | finish | wrap [it] up | give up | be done | end | call it [a night | quits]) (by | at
      | before | no later than)
    - (dont | do not) (go | run | work) (past | beyond | after) | no later than | not (past | after)
    - 'deadline [: | is | of]'
  clock_limit: <stops_by> [<roughly>] ({unenforced:<other_deadline>} | [tomorrow [at]] {clock} <that_day>*)
  quota_limit: >-
    (<at_most> | <give_up> | <spends>) {unenforced:(@number % | half) [of] (my | the | our) [_] (quota | usage
    | allowance)}

  # No sentence without one of these is searched for limits.
  limit_word: >-
    @number | <scale> | <time_unit> | half-hour | no | without | many | unlimited | infinite | uncapped | unbounded
    | endless | none | limit | @clock | midnight | noon | midday | by | before
  # A limit that is a clause of its own. `limit_opens` must come before it.
  limit_clause:
    - (<money_limit> | <clock_limit> | <quota_limit>) &<limit_ends>
    - '[for | in | within | with] [<at_most> | <give_up>] [<at_most>] <measure> [<tops>] &<limit_ends>'
    - '[with] [a | an] <measure> [,] <tops> &<limit_ends>'
    - '[set] [the] <limit_name> [: | = | - | of | is | to | at] {rounds} [<try_unit>] &<limit_ends>'
    - ((spend | take | use) <measure> <tops> | make that <loop_measure>) &<limit_ends>
    - (anything | nothing) (over | beyond | past | above | more than) <measure> [is too (many | much)] &<limit_ends>
    - <measure> is all (it gets | you get | you have | i (have | can spare)) &<limit_ends>
    - >-
      ((give up | stop | quit | bail) (after | at | on) | (dont | do not) go (past | beyond)) (the {rounds:@number} [th
      | st | nd | rd] <try_unit> | (iteration | round | attempt) {rounds}) &<limit_ends>
    - '(<give_up> | <at_most>) {rounds} &<edge> | {rounds} (max | tops) &<edge>'
    - '[with] [a | the] <time_name> [: | = | - | of | is] {time} &<limit_ends>'
    - '[with] [a | the] <token_name> [: | = | of | is] {tokens} [<token_unit>] &<limit_ends>'
    - '!<as_many_as_needed> <no_limit> &<limit_ends> | <no_limit> !<until> &<limit_ends>'
    - >-
      [until] ({time} (are | is | has | have) (up | passed | elapsed | gone by) | (youve | you have) (tried | had
      | made) {rounds} <try_unit>) &<limit_ends>
    - >-
      <loop_measure> (should (be (enough | plenty) | do [it]) | is (enough | plenty | (the | your | my) (limit | max
      | maximum | cap | ceiling | budget))) &<limit_ends>
    - (spend | take) [<at_most> | the next] <measure> [<tops>] &(in <a_loop> <ralph> | with ralph | ralphing | iterating | looping)
    - >-
      if (you | it | its | youre | theyre | they | that | this | still | not) (!<edge> _)* (in | after | within | hit/s
      | reach/es | past | over | get to | than) <measure> [,] [then | just]* (stop | give up | bail [out] | quit
      | call it [quits | a day] | throw in the towel | abort | pull the plug | leave it) &<limit_ends>
  limit_opens: (^ | @pause | @bullet | @limit | / | and | but | or | so) (<lead> | only | though)* $
  # A limit plain enough to need no comma, unless `owns_number` comes before it.
  limit_inline:
    - (<spends> | <at_most>) <money> &<limit_ends> | <clock_limit> &<limit_ends>
    - '[or] <until> [<roughly>] {clock} <that_day>* !<time_zone>'
    - '[for | in | with] <at_most> <plain_measure> &(<limit_ends> | on the)'
    - '[for | in | with] [a] <plain_measure> <tops> &<limit_ends>'
    - (give up | stop | bail) after <measure> &<limit_ends> | cap it at <measure> &<limit_ends>
    - or [<until>] (you | youve | we | weve) [have] (hit | reach/ed | use/d | spend | spent | burn/ed/t | done) [up] <measure> &<limit_ends>
    - (for | with) [<at_most>] [<roughly>] {rounds} (iterations | rounds | passes) &(<limit_ends> | on | to)
    - for [<at_most> | the next] [<roughly>] {time} [<tops>] &(<until> | or <until> | on | to)
    - for (up to | at most | the next | no more than) {time} &<limit_ends>
    - with (<at_most> | a <time_name> of | a <token_name> of) <measure> &(<limit_ends> | on | to)
    - '(max | maximum) (iterations | rounds) [: | = | of] {rounds} &<limit_ends>'
    - (no | with no | without a) {unlimited:[iteration | round] (limit | cap)} [on [the] [number of] <try_unit>] &(<edge> | <until>)
    - '{unlimited: (as many | however many) <try_unit> [as] (it takes | you need | needed | necessary)} !<until>'
  # "Run ralph on the docs for an hour", but not "run ralph to cache the docs for an hour".
  limit_trailing: for [<roughly>] <loop_time> &<edge> | within <loop_measure> &<edge>
  names_the_work: >-
    (ralph | loop | iterate | iterating | <persist>) [(on | at) (!(<until> | to | that | which | <runtime_verb> | <edge>) _)*] $
    | ralph <it> $
  # Ends in a limit that is the program's, not the loop's.
  limit_of_the_code:
    - >-
      (retry | retries | backoff | reconnect/s | lockout) (!(<edge> | <until> | and | but | logic | bug/s
      | code) _)* (tries | attempts | times | retries) [<tops>] $
    - >-
      (make | have) (the | it) (!(<edge> | <until> | <work> | <finished>) _)* (give up | stop | time out
      | bail) after @number (tries | attempts | retries | <time_unit>) $
    - >-
      !(you | u | loop | ralph) _ (should | must | needs to | has to | ought to) !(keep | loop | iterate) (!(<until> | ;
      | -) _)* and (give up | stop | time out | bail) after @number (tries | attempts | retries | <time_unit>) $
    - (a | an) [_] [_] (game | match | tournament | bracket | quiz | auction | cipher | simulation) [_] with @number <round_unit> $
    - (bcrypt | scrypt | argon2 | pbkdf2) with <amount> <round_unit> $
    - '!(in | under | within | below | than) _ !@limit <duration> , [or] <duration> $'
  takes_a_number:
    - in | under | within | below | above | over | than | to | of | is | are | at | after | every | take/s | use/s
    - need/s | allow/s | make/s | has | have | last/s | stay/s | run/s | cost/s | retry | retries | retrying | backoff
    - converges | does | do | be | gets | survives | for | a | an | the | per | should | must | will | @number
    - (retry | retries | backoff | timeout | reconnect | lockout | bcrypt | hash | expiry | ttl) _
  owns_number: >-
    <takes_a_number> $
