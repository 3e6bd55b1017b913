# The wide net. A message that starts nothing but matches here may be an order, so the agent is asked.
# A wrong catch costs a short note that the user never sees. A missed order costs the user's loop.
version: 1

lists:
  until_misspelt: >-
    tills | tll | intil | intill | uptil | uptill | untile | unitll | tell its
    | unit &(it | its | all | they | you | u | we | the | everything | done | there | ci | green | complete)
  ends_when: stop/ping | finish | end | quit | exit | done | finished | come back | report back | get back to me | return to me
  goes_round:
    - (in | on) (a | the) loop &(<edge> | and | to | on | for | while | with) | on loop
    - loop (it | this | that | back | again)
    - (keep | continue) (looping | iterating | repeating | retrying | rerunning | trying | fixing | testing | running)
    - rinse and repeat
    - (and | then | ,) (repeat | iterate | loop) &(<edge> | this | that | it | as | for | the (process | cycle | steps))
    - (repeat | iterate) (this | that | the) (process | cycle | loop | steps)
    - (work | run | go | do (it | this)) in [a] loop/s | again and again | over and over !(again)
    - <new_clause> (iterate | loop) !(over | through | <copula>) | repeat (as | if | for each | while)
    - (retry | rerun | re-run | again) <phrase> (each | every) time
    - (each | every) time (it | they) fail/s <clause> (fix | again | retry)
    - (repeat | redo | rerun | again) <phrase> (as | so) long as | (rerun | re-run | again | repeat) [,] and so on
    - repeat <phrase> (cycle | loop)
    - no matter how (long | many)
    - as many (times | rounds | iterations | tries | passes) as | (as long as | whatever | however long) it takes
  without_a_break:
    - (dont | do not | never) (ever | you dare | even)* (stop/ping !(the | it | them | ~ing) | quit | give up | come back)
    - without (stopping | pausing | a break | interruption) | non-stop | nonstop | non stop | no stopping | unattended
    - autonomously
    - (to | through) (completion | the [very] end &(<edge> | and | without | of (the (plan | list | spec))))
    - all night | overnight | (dont | do not | no need to) (wait for | come back to) me
    - (dont | do not) (pause | ask me) (for | between | again) | only stop | stop only
    - when i (wake up | get back | come back) | (dont | do not) ask me (<edge> | anything | questions)
    - without (asking | waiting for | checking with) me
    - while (im | i am) (away | asleep | gone | out | afk) | while i sleep
    - before you (stop | come back | report back | call it done)
    - (youre | you are) (not | only) (done | finished | allowed to stop)
    - (keep | continue) (going | working | at it | on) <phrase> (as long as | while | unless | when | once | all | every/thing)

  chinese: >-
    直到 | 直至 | 为止 | 為止 | 不要停 | 别停 | 別停 | 不准停 | 不许停 | 不能停 | 不停 | 不要问我 | 不用问我 | 别问我 | 不断 | 不斷 | 不中断 | 再停 | 才停 | 才能停 | 才算 | 才结束
    | (反复 | 反覆 | 循环 | 循環 | 重复 | 持续 | 持續) (执行 | 运行 | 测试 | 修 | 迭代 | 验证 | 检查 | 尝试 | 优化 | 这 | 以上 | 上述)
    | 一直 (做 | 跑 | 改 | 修 | 试 | 到 | 继续 | 执行 | 迭代 | 循环 | 工作) | (做 | 改 | 修 | 跑 | 调) 到
    | 知道 <phrase> (通过 | 完成 | 成功 | 跑通 | 做完 | 解决 | 没有问题 | 没问题 | 正常)
  japanese: >-
    (る | む | く | す | う | つ | ぶ | 了 | 成 | 功 | 後 | 決 | 格 | 過) まで | 止まらず | 止めず | 止めないで | 止まらないで | やめないで
    | 繰り返して | ループして | し続けて
  korean: ~때까지 | ~때까지만 | ~때까지는 | ~때까진 | ~전까지 | ~전까지는 | ~전엔 | 끝까지 | ~완료까지 | 멈추지 | 중단하지 | 반복해 | 반복해줘 | 반복해서 | 반복하세요 | 반복
  spanish: >-
    hasta (que | q | el final | el fin | ~ar | ~er | ~ir | ~arlo | ~erlo | ~irlo | ~arla | ~arlos | tener)
    | no (pares | te detengas | pare | se detenga) | sin (parar | detenerte) | en bucle | (detente | para) (solo | sólo) cuando
  portuguese: >-
    (até | ate) (que | o fim | o final | ~ar | ~er | ~ir | ~rem | tudo | todos | todas | os | as | o _ ~r | a _ ~r | não | nao)
    | até &_ !(agora | logo | mais | aqui | amanhã) | (não | nao) (pare | para de) | (só | so) (pare | para) quando | em loop
  french: >-
    jusqu'à | jusqu'a | jusqu'au | jusqu'aux | jusque | jusqu | tant (que | qu'il | qu'ils | qu'elle | qu'on)
    | (t'arrête | t'arrete | t'arrêtes | n'arrête | n'arrete | arrêtez) pas | sans (t'arrêter | t'arreter | arrêt) | en boucle
  german:
    - >-
      bis &(es | alle | alles | der | die | das | du | sie | er | wir | kein/e/er | nichts | zum | zur | ein/e
      | jede/r/s | sämtliche | _ ~t | _ _ ~t)
    - solange | so lange | nicht (auf &<edge> | aufhören | anhalten | stoppen) | erst (auf | wenn | aufhören)
    - in einer schleife
  russian: >-
    пока (не | ... не) | до тех пор | до (конца | победного | полного | завершения) | покуда
    | не (останавливайся | останавливайтесь | останавливаясь | прекращай) | без (остановки | остановок) | в цикле | повторяй

rules:
  - name: says-until
    intent: ask
    say: (<until> | <until_misspelt>) {promise}
    examples:
      - {text: wiggle the cable til the light is on, task: wiggle the cable, promise: the light is on}
      - wobble the flags loop unit it links
    counter_examples:
      - add a unit test

  - name: says-when-to-stop
    intent: ask
    say:
      - (^ | @pause | and | you | can | only | just | please | then | youre) <leads> <ends_when> [only] (when | once) {promise}
      - (dont | do not | never) (stop | finish | quit | come back | return | end) <phrase> (before | unless) {promise}
    examples:
      - Trace it, and report back once the cause is plain.

  - name: says-to-go-on
    intent: ask
    say: <goes_round> | <without_a_break>
    examples:
      - take each screen, check it, mend it, repeat
      - see the plan through to completion
    counter_examples:
      - push and continue

  - name: names-a-ralph-loop
    intent: ask
    say: >-
      (use | using | with | in | via | run | do | start) <a_loop> (<ralph> (loop | mode | style) | ralph-loop
      | ralphloop) !(? | <copula>)
    examples:
      - the importer, maybe using a ralph loop or so

  - name: another-language
    intent: ask
    say:
      - <chinese> | <japanese> | <spanish> | <portuguese> | <french> | <german> | <russian>
    examples:
      - 继续修，直到跑通
      - テストが通るまで直して
      - sigue hasta que funcione
      - continue até passar
      - continue jusqu'à ce que ça marche
      - mach weiter, bis alle Tests grün sind
      - продолжай, пока тесты не пройдут

  # Apart from the others, since its endings have no keyword and would open their gate.
  - name: korean
    intent: ask
    say: <korean>
    examples:
      - 테스트가 통과할 때까지 고쳐줘
