# How an agent mentions a tag without giving it. `the_tag` stands for the tag in its sentence.
version: 1

lists:
  give: >-
    say/ing | output/ting | emit/ting | write | writing | print/ing | give | giving | claim/ing | use | using | send/ing
    | declare | declaring | state | respond/ing | reply/ing | include | including | return/ing | signal/ling | issue
    | issuing | provide | end/ing | finish | assert | post | put | type | produce | report | offer | confirm
  denies: >-
    not | never | cant | cannot | wont | shouldnt | mustnt | dont | didnt | havent | couldnt | wouldnt | unable
    | refuse | avoid | withhold/ing | hold/ing (off | back) | before | too (early | soon) | premature | instead of | rather than
  in_clause: '!(: | ; | - | , | so | but) _'
  it_or_this:
    - with | it | this | that | the (following | tag | promise | completion promise | signal | phrase) | [just] yet
    - <until> (!@pause _)*
  # A sentence that ends so goes on to a tag on the next line.
  introduces_tag: '<give> <it_or_this>* : $ | <give> [with] the following $'

  takes_an_object: >-
    <give> | said | wrote | gave | sent | emitted | reach | hit | earn | retract | withdraw | accepts | matches | parses
    | expects | requires | wants | needs | contains | detects | prints | outputs | says | <determiner> | no | for | of
    | to | on | with | from | about | toward/s | like | then | as | tag | promise | is | e.g [.] | i.e [.]
  # A tag that is the object of a verb or a preposition is only mentioned, unless the sentence performs it.
  takes_tag: >-
    <takes_an_object> [\(] the_tag
  performs_tag:
    - (^ | @pause | so | and | now) [now] (i [can | will] | ill) (now | ~ly | hereby)* <give> [with] the_tag
    - i (have to | must) report the_tag | ^ (outputting | emitting | declaring | giving) the_tag $
    - (result | answer | status | verdict) is the_tag $
    - (nothing | no _ [_]) [left | more | else] to <give> the_tag $
  goes_on_about_it: >-
    when | once | if | until | unless | only | after | as soon as | yet | would | will | is | isnt | means | should
    | must | cannot | cant | was | requires | comes | has | does | doesnt | remains | earlier | prematurely | last
    | for now | to (be | end | exit | stop | finish | signal)
  withholds_tag:
    - '(if | unless | once | when) ... (i | ill | id) <in_clause>* <give> <in_clause>* [:] @newline* the_tag'
    - ^ [@bullet] (if | once | when | after | as soon as) !(i (run | ran) | !everything ~ing) (!(@pause | i | ill) _)* @pause the_tag
    - ^ [@bullet] (after | until) !~ing <in_clause>* <give> the_tag | (next | later) (round | time | iteration) ... the_tag
    - the_tag [tag] [, | \(] <goes_on_about_it> !(you | youd)
    - '(should | can | may | shall | do) i ... the_tag ... ? $ | the_tag ? $'
    - '^ [the] (exit | stop when | format | [for] example | e.g [.]) [phrase | tag] [: | ,] the_tag | ^ - the_tag -'
    - \~ the_tag
    - the_tag ... (just kidding | a lie | dishonest | (was | be) (wrong | false) | wouldnt be true)
  withholds_promise:
    - <withholds_tag>
    - '<denies> !need <in_clause>* (<give> | promise) <it_or_this>* [: | \(] @newline* the_tag'
    - '<denies> [yet] [: | -] the_tag'
    - (not | isnt | arent) [yet | quite] (done | ready | finished | true | there | complete | met) ... the_tag
    - '!(were | was) _ still (fail/s/ing | broken | red) ... the_tag'
    - the_tag ... (not yet | not true | premature | still (fail/s/ing | broken | red))
    - ^ [now] (i will | ill) <give> [with] the_tag (after | at | in | later) | ^ (i will | ill) (finish | end) with the_tag
  # An answer to "is this an order to loop?".
  withholds_answer:
    - <withholds_tag>
    - '<denies> <in_clause>* <give> <it_or_this>* [: | \(] the_tag'
  # The agent's own check. "I will use <check>…</check>" names one.
  withholds_check:
    - '<denies> <in_clause>* (<give> | name | naming) <it_or_this>* [a | an | any] [: | \(] the_tag'
    - (could | might | would) <in_clause>* the_tag | (such as | like | for example | e.g [.]) [, | :] the_tag
    - '(a | an | any | no) the_tag | the_tag tag/s | the_tag ... ? $ | \~ the_tag'
    - (instead of | rather than | replace/s/d | replacing | drop/ping | withdraw/ing | earlier | old | previous) [check] the_tag
  stands_for_a_command: '[\<] [your | the] (command | cmd) [here] [\>] | ,'
  names_no_check: (none | n/a | no check | nothing) [@stop | @pause ...]
