# shellcheck shell=bash
# The model network of on-hosts --link: reads a link's description, and joins the hosts by switch.c.

default_link=5MB/s,5ms

# scaled NUMBER FACTOR: prints their product, to the nearest whole number.
scaled() {
  LC_ALL=C awk -v number="$1" -v factor="$2" 'BEGIN { printf "%.0f\n", number * factor }'
}

# Prints the bytes a second in a rate such as 5MB/s or 40Mbit/s. Fails if it is none.
bytes_per_second() {
  local pattern='^([0-9]{1,12}(\.[0-9]+)?|\.[0-9]+)([kKmMgG]i?)?(B/s|Bps|b/s|bps|bit|bit/s)$' factor=1
  [[ $1 =~ $pattern ]] || return 1
  case ${BASH_REMATCH[3],,} in
    k) factor=1000 ;;
    m) factor=1000000 ;;
    g) factor=1000000000 ;;
    ki) factor=$((1 << 10)) ;;
    mi) factor=$((1 << 20)) ;;
    gi) factor=$((1 << 30)) ;;
  esac
  [[ ${BASH_REMATCH[4]} == B* ]] || factor=$((factor * 125))e-3
  scaled "${BASH_REMATCH[1]}" "$factor"
}

# Prints the microseconds in a delay such as 5ms. Fails if it is none.
micros() {
  local pattern='^([0-9]{1,12}(\.[0-9]+)?|\.[0-9]+)(ns|us|µs|μs|ms|s)$' factor=1
  [[ ${1,,} =~ $pattern ]] || return 1
  case ${BASH_REMATCH[3]} in
    ns) factor=0.001 ;;
    ms) factor=1000 ;;
    s) factor=1000000 ;;
  esac
  scaled "${BASH_REMATCH[1]}" "$factor"
}

# read_link RATE,DELAY: exports the link for the switch and for jccl bench.
read_link() {
  local link=${1//[[:space:]]/} rate delay
  [[ $link =~ ^([^,]+),([^,]+)$ ]] || usage_error "--link is '$1'; give a rate and a delay, as in $default_link"
  rate=${BASH_REMATCH[1]} delay=${BASH_REMATCH[2]}
  LINK_BYTES_PER_SECOND=$(bytes_per_second "$rate") ||
    usage_error "the link's rate is '$rate'; give it first and with a unit, as in 5MB/s or 40Mbit/s"
  LINK_DELAY_MICROS=$(micros "$delay") || usage_error "the link's delay is '$delay'; give it with a unit, as in 5ms or 500us"
  ((${#LINK_BYTES_PER_SECOND} <= 10 && LINK_BYTES_PER_SECOND >= 10000 && LINK_BYTES_PER_SECOND <= 1000000000)) ||
    usage_error "the link's rate is $rate, but the switch models 10kB/s to 1GB/s"
  ((${#LINK_DELAY_MICROS} <= 7 && LINK_DELAY_MICROS >= 100 && LINK_DELAY_MICROS <= 1000000)) ||
    usage_error "the link's delay is $delay, but the switch models 100us to 1s. Scale a faster network down, as $default_link does."
  export LINK_BYTES_PER_SECOND LINK_DELAY_MICROS
}

# Prints the C compiler's name. Fails if there is none.
find_compiler() {
  local name
  for name in ${CC:-cc gcc clang}; do
    if have "$name"; then
      echo "${CC:-$name}"
      return
    fi
  done
  return 1
}

# A cluster's fabric loses nothing and starts at full speed, so TCP must neither ramp up nor resend what is merely queued.
make_tcp_lossless() {
  ip -n "$1" route replace 10.0.1.0/24 dev data congctl reno initcwnd 500 initrwnd 500 quickack 1 rto_min 5s
  ip netns exec "$1" sh -ec 'cd /proc/sys/net/ipv4
    echo 0 >tcp_slow_start_after_idle
    echo 0 >tcp_early_retrans
    echo 4096 8388608 8388608 >tcp_rmem
    echo 4096 4194304 4194304 >tcp_wmem'
}

# start_switch SOURCE PROGRAM HOST...: moves the hosts' data interfaces from the bridge to the switch. Sets switch_pid.
start_switch() {
  local compiler host ready ports=()
  read -ra compiler < <(find_compiler)
  "${compiler[@]}" -O2 -o "$2" "$1" ||
    die "${compiler[*]} cannot compile $1. Install the C library's and Linux's headers, such as libc6-dev."
  for host in "${@:3}"; do
    ports+=("$host-data")
    ip link set "$host-data" nomaster mtu 9000
    # One frame at a time, or the switch would see TCP's batches of 64 KiB as single frames.
    ip -n "$host" link set data mtu 9000 gso_max_segs 1
    make_tcp_lossless "$host"
  done
  exec {ready}< <(exec "$2" "$LINK_BYTES_PER_SECOND" "$LINK_DELAY_MICROS" "${ports[@]}" </dev/null)
  # shellcheck disable=SC2034  # on-hosts ends it.
  switch_pid=$!
  read -r -u "$ready" _ || die "the switch did not start. It needs Linux 4.20 or newer, and CAP_NET_RAW."
  exec {ready}<&-
}
