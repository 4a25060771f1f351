#!/bin/sh
# Stands in for git on the host's PATH. It notes each step that the host takes, and kills the host at the one in
# $SOAK_DIR/trap: before git starts on it, or once git has finished it.
read -r host < "$SOAK_DIR/host"
[ "$PPID" = "$host" ] || exec "$SOAK_GIT" "$@"

case $PWD in
  */workspace/left | */workspace/right) step=rollback ;;
  */workspace/*) step=checkout ;;
  *) step=worktree ;;
esac
words=0
for word; do
  case $word in -c | *=*) continue ;; esac
  if [ $words = 0 ]; then step="$step $word"; else case $word in -* | add | remove) step="$step $word" ;; esac; break; fi
  words=1
done
echo "$step" >> "$SOAK_DIR/steps"

read -r when wanted < "$SOAK_DIR/trap"
[ "$wanted" = "$step" ] || exec "$SOAK_GIT" "$@"
[ "$when" = after ] && "$SOAK_GIT" "$@"
kill -9 "$host"
[ "$when" = after ] || exec "$SOAK_GIT" "$@"
