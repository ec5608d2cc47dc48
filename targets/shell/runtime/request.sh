# shellcheck shell=sh

# request url= method= accepted=A,B [follow=1] [authorities=] [socket=] [body=1 content= | body_from=]
#     [status=VARIABLE] [redirects=VARIABLE] [final_url=VARIABLE] [answered=VARIABLE]
#     [summary=VARIABLE] [head=VARIABLE] and the options of download
request() {
	local become_user= #if become
	local headers= user= password= basic= cert= key= insecure= direct= no_netrc= keep_encoding= #if transfer
	local url= method= accepted= follow= authorities= socket= body= content= encoded= body_from= timeout=10
	local status= redirects= final_url= answered= summary= head= outcome report answer answer_name answer_size "$@"
	[ -z "$check" ] || { skipped=1 && return; } #if check
	set -- --proto =http,https --url "$url" -H Accept: -H Expect: -w '%{num_redirects} %{url_effective}' \
		-D "$work/response" ${follow:+-L --max-redirs 10} ${authorities:+--cacert "$authorities"} ${socket:+--unix-socket "$socket"}
	if [ -z "$body_from" ]; then
		case $method in POST | PUT | PATCH) body=1 ;; esac
		body_from=${body:+$work/body}
		print_content >"$work/body" || fail "cannot write to $work" || return
	fi
	[ -z "$body_from" ] || set -- "$@" --data-binary "@$body_from"
	[ "$content" ] || [ "$encoded" ] || [ "$body_from" != "$work/body" ] || set -- "$@" -H Content-Type:
	# Told a method, curl would keep it across a redirect.
	case $method:$body_from in GET: | POST:*) ;; HEAD:*) set -- "$@" -I ;; *) set -- "$@" -X "$method" ;; esac
	true >"$work/response"
	true >"$work/content"
	run_curl "$@"
	outcome=$? report=$message
	read_response "$url" <"$work/response" || return
	[ "$method" != HEAD ] || true >"$work/content"
	if [ $outcome != 0 ]; then
		r=${report%%"$NL"*}
		explain_failure "$report" #if wording
		answer=-1 r="Request failed: $r" report="0 $url"
	elif [ "$answer" -lt 300 ]; then
		r="OK (${answer_size:-unknown} bytes)"
	else
		r="HTTP Error $answer: $(sed -n 's/^HTTP\/[^ ]* [0-9]* *//p' "$work/response" | tail -n 1 | tr -d '\r')"
	fi
	case ,$accepted, in *",$answer,"*) outcome= ;; *)
		outcome="Status code was $answer and not [$(printf %s "$accepted" | sed 's/,/, /g')]: $r"
		;;
	esac
	store "$status" "$answer"
	store "$summary" "${outcome:-$r}"
	store "$redirects" "${report%% *}" #if request.redirects
	store "$final_url" "${report#* }" #if request.final_url
	[ -z "$head" ] || store "$head" "$(list_headers)" #if request.head
	[ -z "$answered" ] || { read_text "$work/content" && store "$answered" "$r"; } || return #if request.answered
	[ -z "$outcome" ] || fail "$outcome"
}

# Prints the headers of the last response, with those of one name joined.
list_headers() {
	awk '
		{ sub(/[ \t\r]+$/, "") }
		/^HTTP\// { split("", all) }
		/^[^ ]+:/ {
			name = tolower(substr($0, 1, index($0, ":") - 1))
			gsub(/-/, "_", name)
			sub(/^[^:]*:[ \t]*/, "")
			joined = name in all ? all[name] ", " $0 : $0
			all[name] = joined
		}
		END { for (name in all) print name ":" all[name] }' "$work/response"
}
