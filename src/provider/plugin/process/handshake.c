#include "provider/plugin/process/handshake.h"

enum { CORE_VERSION, PROTOCOL, NETWORK, ADDRESS, TRANSPORT, CERTIFICATE, PART_COUNT };
enum { MAX_QUOTED = 200 };

/* 1|5|unix|/tmp/plugin123|grpc|certificate, where the last two may be missing. */
bool handshake_parse(struct str line, struct plugin_endpoint *endpoint, struct diags *why)
{
    struct str parts[PART_COUNT] = {0};
    struct str rest = line;
    int64_t protocol;

    for (size_t i = 0; i < PART_COUNT && str_cut(rest, STR("|"), &parts[i], &rest);)
        i++;

    if (!str_is(parts[CORE_VERSION], "1") || !str_to_int64(parts[PROTOCOL], &protocol))
        return diag_because(why, "printed \"%.*s\" where a plugin's handshake was expected",
                            (int)(line.len < MAX_QUOTED ? line.len : MAX_QUOTED), line.ptr);
    if ((protocol != 5 && protocol != 6) || !str_is(parts[TRANSPORT], "grpc"))
        return diag_because(why,
                            "speaks version %lld of the plugin protocol, but tuff speaks only 5 "
                            "and 6, over gRPC",
                            (long long)protocol);
    if (!grpc_address_parse(parts[NETWORK], parts[ADDRESS], &endpoint->address))
        return diag_because(why, "announced the unusable address " STR_FMT ":" STR_FMT,
                            STR_ARG(parts[NETWORK]), STR_ARG(parts[ADDRESS]));
    endpoint->protocol = (int)protocol;
    return true;
}
