#include "unit.h"
#include "value/results.h"

static const char operation;

static struct result_key key_with_hash(const struct value *const *input, uint64_t hash)
{
    return (struct result_key){.operation = &operation, .inputs = input, .count = 1, .hash = hash};
}

static void offer(struct results *results, const struct result_key *key)
{
    results_offer(results, key, (struct result){.value = key->inputs[0]}, 0);
}

TEST(inputs_that_come_up_once_keep_nothing)
{
    struct results *results = results_new(test_arena());

    for (int64_t i = 0; i < 1000; i++) {
        const struct value *input = value_int(test_arena(), i);
        struct result_key key = key_with_hash(&input, (uint64_t)i + 1);

        offer(results, &key);
        assert_null(results_find(results, &key).value);
    }
}

TEST(inputs_that_take_turns_are_both_kept_however_their_hashes_collide)
{
    static const uint64_t other_hashes[] = {7, 7 + ((uint64_t)1 << 32)};
    const struct value *inputs[] = {value_int(test_arena(), 1), value_int(test_arena(), 2)};

    for (size_t i = 0; i < COUNT_OF(other_hashes); i++) {
        struct results *results = results_new(test_arena());
        struct result_key one = key_with_hash(&inputs[0], 7);
        struct result_key other = key_with_hash(&inputs[1], other_hashes[i]);

        for (int turn = 0; turn < 5; turn++) {
            offer(results, &one);
            offer(results, &other);
        }
        const struct value *kept[] = {results_find(results, &one).value,
                                      results_find(results, &other).value};
        assert_true(kept[0] && value_identical(kept[0], inputs[0]));
        assert_true(kept[1] && value_identical(kept[1], inputs[1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_that_come_up_once_keep_nothing),
        cmocka_unit_test(inputs_that_take_turns_are_both_kept_however_their_hashes_collide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
