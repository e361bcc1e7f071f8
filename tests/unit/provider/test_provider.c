#include "unit.h"

#include <netinet/in.h>

#include "provider/native/kafka/model.h"
#include "provider/plugin/process/handshake.h"
#include "provider/plugin/process/output.h"
#include "provider/plugin/schema/catalog.h"
#include "provider/stored.h"

TEST(handshakes_that_are_accepted)
{
    struct plugin_endpoint endpoint;

    assert_true(handshake_parse(STR("1|6|unix|/tmp/p|grpc|"), &endpoint, diags_new(test_arena())));
    assert_int_equal(endpoint.protocol, 6);
    assert_true(
        handshake_parse(STR("1|5|tcp|127.0.0.1:1234|grpc"), &endpoint, diags_new(test_arena())));
    assert_int_equal(ntohs(((struct sockaddr_in *)&endpoint.address.socket)->sin_port), 1234);
    assert_true(
        handshake_parse(STR("1|5|tcp|[::1]:1|grpc||true"), &endpoint, diags_new(test_arena())));
    assert_int_equal(endpoint.address.socket.ss_family, AF_INET6);
}

TEST(handshakes_that_are_refused)
{
    static const char *const lines[] = {
        "",
        "1|5",
        "2|5|unix|/p|grpc",
        "1|7|unix|/p|grpc",
        "1|5|unix||grpc",
        "1|5|unix|/p|netrpc",
        "1|5|tcp|:1|grpc",
        "1|5|tcp|example.test:1|grpc",
    };
    struct plugin_endpoint endpoint;

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_false(handshake_parse(str_from(lines[i]), &endpoint, diags_new(test_arena())));
}

TEST(only_a_crash_is_kept_of_what_follows_the_handshake)
{
    struct plugin_output output = {.source = "tuff/test"};

    plugin_output_add(&output, OUTPUT_STDERR, STR("starting\n"));
    plugin_output_add(&output, OUTPUT_STDOUT, STR("1|5|un"));
    plugin_output_add(&output, OUTPUT_STDOUT, STR("ix\r\nmore\n"));
    plugin_output_add(&output, OUTPUT_STDERR,
                      STR("[DEBUG] a secret\npanic: \033[31mno\n\tmain.go"));
    plugin_output_flush(&output);
    assert_string_equal(buf_cstr(&output.first_line), "1|5|unix");
    assert_string_equal(buf_cstr(&output.last_words), "\n  panic: ?[31mno\n   main.go");
    plugin_output_release(&output);
}

static struct image *image_with_schema(struct str schema)
{
    Wire__Entry entry = WIRE__ENTRY__INIT, *entries[] = {&entry};
    Wire__SchemaReply reply = WIRE__SCHEMA_REPLY__INIT;

    entry.key = str_to_wire(STR("thing"));
    entry.value = str_to_wire(schema);
    reply.n_resources = 1;
    reply.resources = entries;

    struct image *image = image_build(test_arena(), 5, &reply, NULL);
    image_seal(image);
    return image;
}

/* Version 3, with one required string called "a". */
#define SMALL_SCHEMA STR("\x08\x03\x12\x11\x12\x0f\x0a\x01\x61\x12\x08\"string\"\x20\x01")

TEST(an_image_is_decoded_once_on_demand)
{
    struct catalog *catalog = catalog_new(test_arena(), image_with_schema(SMALL_SCHEMA));
    const struct resource_schema *schema = catalog_schema(catalog, IMAGE_RESOURCE, "thing");

    assert_int_equal(schema->version, 3);
    assert_ptr_equal(schema_field(schema->body, "a")->type, &type_string);
    assert_true(schema_field(schema->body, "a")->required);
    assert_ptr_equal(catalog_schema(catalog, IMAGE_RESOURCE, "thing"), schema);
    assert_null(catalog_schema(catalog, IMAGE_DATA_SOURCE, "thing"));
}

TEST(any_changed_byte_of_an_image_is_noticed)
{
    struct image *image = image_with_schema(SMALL_SCHEMA);
    size_t size = image->size;

    assert_true(image_is_intact(image, size));
    for (size_t i = 0; i < size; i++) {
        assert_false(image_is_intact(image, i));
        ((char *)image)[i] ^= 1;
        assert_false(image_is_intact(image, size));
        ((char *)image)[i] ^= 1;
    }
}

TEST(a_schema_that_is_cut_short_fails_the_check)
{
    assert_true(catalog_check(image_with_schema(SMALL_SCHEMA), diags_new(test_arena())));
    for (size_t len = 3; len < SMALL_SCHEMA.len; len++)
        assert_false(catalog_check(image_with_schema(str_slice(SMALL_SCHEMA, 0, len)),
                                   diags_new(test_arena())));
}

TEST(pruning_stops_at_values_of_any_type)
{
    struct type_attr inner[] = {{STR("a"), &type_number}};
    struct type_attr outer[] = {{STR("any"), &type_dynamic},
                                {STR("map"), type_map(type_object(inner, 1))}};
    struct str stored = STR("{\"x\":1,\"any\":{\"x\":2},\"map\":{\"x\":{\"x\":3,\"a\":1e400}}}");

    assert_string_equal(stored_prune(test_arena(), stored, type_object(outer, 2)).ptr,
                        "{\"any\":{\"x\":2},\"map\":{\"x\":{\"a\":1e400}}}");
}

static bool agree(const char *wanted, const char *actual)
{
    struct topic_setting ours = {"s", wanted}, theirs = {"s", actual};
    return topic_settings_agree(test_arena(), &(struct topic_settings){&ours, 1},
                                &(struct topic_settings){&theirs, 1});
}

TEST(topic_settings_agree_despite_respelling_but_integers_are_exact)
{
    assert_true(agree("0.0001", "1.0E-4"));
    assert_true(agree("1", "1.0"));
    assert_true(agree(" False", "false"));
    assert_true(agree("compact, delete", "compact,delete"));
    assert_false(agree("compact", "compact,delete"));
    assert_false(agree("9223372036854775807", "9223372036854775806"));
    assert_false(agree("", "0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handshakes_that_are_accepted),
        cmocka_unit_test(handshakes_that_are_refused),
        cmocka_unit_test(only_a_crash_is_kept_of_what_follows_the_handshake),
        cmocka_unit_test(an_image_is_decoded_once_on_demand),
        cmocka_unit_test(any_changed_byte_of_an_image_is_noticed),
        cmocka_unit_test(a_schema_that_is_cut_short_fails_the_check),
        cmocka_unit_test(pruning_stops_at_values_of_any_type),
        cmocka_unit_test(topic_settings_agree_despite_respelling_but_integers_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
