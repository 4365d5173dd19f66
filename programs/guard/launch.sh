#!/bin/sh
# Stands on PATH as node, python or pytest, and gives the real one the guard back if the command took it away.
bin=$INTENTBENCH_GUARD/bin:
while case $PATH in *"$bin"*) true ;; *) false ;; esac do PATH=${PATH%%"$bin"*}${PATH#*"$bin"}; done
name=${0##*/}
programs=$INTENTBENCH_GUARD_PROGRAMS
case $NODE_OPTIONS in *guard.cjs*) ;; *) export NODE_OPTIONS="--require \"$programs/guard.cjs\" $NODE_OPTIONS" ;; esac
case $PYTHONPATH in "$programs"*) ;; *) export PYTHONPATH="$programs${PYTHONPATH:+:$PYTHONPATH}" ;; esac

# `python -I -B check.py` becomes `python -I -B isolated.py check.py`.
case $name in python*)
  flags=
  for word; do
    case $word in
      -*[!IESBbOqsuP]* | -) break ;;
      -*) flags="$flags $word" ;;
      *.py) case $flags in *[IES]*)
        for flag in $flags; do shift; done
        exec "$name" $flags "$programs/isolated.py" "$@" ;;
      esac; break ;;
      *) break ;;
    esac
  done ;;
esac
exec "$name" "$@"
