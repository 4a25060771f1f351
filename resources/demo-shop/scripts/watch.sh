# A watcher that starts two workers and ignores SIGTERM. Left alone, it gives up after an hour.
trap '' TERM
sleep 3600 &
first=$!
sleep 3600 &
echo "watching as processes $$ $first $!"
wait
