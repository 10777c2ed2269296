# Runs a server on node0 and its client on node1. Both must succeed. The client is tried again only while the server is
# alive and may not listen yet: one that has been reached ends with its client.
pair() {
    timeout 60 sh -c "exec $1" >"$name.server" 2>&1 &
    server=$!
    tries=0
    until sleep 0.1 && IBEMU_HOST=node1 timeout 60 sh -c "exec ${2:-$1 127.0.0.1}"; do
        tries=$((tries + 1))
        [ $tries -lt 50 ] && kill -0 $server 2>/dev/null || { cat "$name.server"; return 1; }
    done
    wait $server || { cat "$name.server"; return 1; }
}
