#!/bin/sh
# Measures perftest under exec beside loopback TCP under qperf, five times in turn, and then an idle cluster.
# Prints GB/s for 64 KiB messages, and mean one-way microseconds for small ones.
set -eu
ibemu=$(cd "$(dirname "$0")/../../.." && pwd)/ibemu

# Runs perftest lines on one new cluster, and prints a field of the last one's result.
perftest() {
    field=$1
    shift
    "$ibemu" exec -- sh -c 'for line; do $line >/dev/null & sleep 0.5; IBEMU_HOST=node1 $line 127.0.0.1; wait; done' sh "$@" 2>/dev/null |
        awk "/^ [0-9]+ +[0-9]+ / { figure = $field } END { printf \"%.2f\", figure }"
}

tcp() {
    qperf -lp 19765 127.0.0.1 -uu "$1" | awk "/=/ { printf \"%.2f\", \$3 / $2 }"
}

qperf -lp 19765 >/dev/null &
trap "kill $!" EXIT
gb='$4 * 1.048576 / 1000'
echo 'write_bw:new warm tcp_bw send_lat:new warm tcp_lat'
for round in 1 2 3 4 5; do
    echo "$(perftest "$gb" ib_write_bw) $(perftest "$gb" 'ib_write_bw -D 4' 'ib_write_bw -D 4') $(tcp tcp_bw 1e9)" \
        "$(perftest '$6' ib_send_lat) $(perftest '$3' 'ib_send_lat -D 4' 'ib_send_lat -D 4') $(tcp tcp_lat 1e3)"
done

"$ibemu" exec -- sh -c '
    ticks() { awk "{ print \$14 + \$15 }" /proc/$PPID/stat; }
    ibv_asyncwatch >/dev/null & sleep 2
    before=$(ticks) && sleep 10 && echo "idle: $(($(ticks) - before)) hundredths of a second in 10 s"' 2>/dev/null
