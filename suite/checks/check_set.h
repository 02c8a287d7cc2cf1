// A set of checks, of any number. It is a value type, and its zero value `{}` is the empty set.
#ifndef SC_CHECKS_CHECK_SET_H
#define SC_CHECKS_CHECK_SET_H

#include "suite/checks/check.h"

enum { CHECK_SET_WORD_BITS = 32 };
enum { CHECK_SET_WORD_COUNT = (CHECK_COUNT + CHECK_SET_WORD_BITS - 1) / CHECK_SET_WORD_BITS };

typedef struct {
    uint32_t words[CHECK_SET_WORD_COUNT]; // private to this header
} check_set_t;

// Returns whether `check_index` is in `set`.
static inline bool check_set_contains(check_set_t set, check_index_t check_index) {
    return set.words[check_index / CHECK_SET_WORD_BITS] >> (check_index % CHECK_SET_WORD_BITS) & 1;
}

// Adds `check_index` to `set`.
static inline void check_set_add(check_set_t *set, check_index_t check_index) {
    set->words[check_index / CHECK_SET_WORD_BITS] |= 1u << (check_index % CHECK_SET_WORD_BITS);
}

// Removes `check_index` from `set`.
static inline void check_set_remove(check_set_t *set, check_index_t check_index) {
    set->words[check_index / CHECK_SET_WORD_BITS] &= ~(1u << (check_index % CHECK_SET_WORD_BITS));
}

// Returns the set that contains only `check_index`.
static inline check_set_t check_set_from_index(check_index_t check_index) {
    check_set_t set = {};
    check_set_add(&set, check_index);
    return set;
}

// Returns the set that contains only the descriptor `check`.
static inline check_set_t check_set_from_check(const check_t *check) {
    return check_set_from_index(check_get_index(check));
}

// Returns the set of all checks.
static inline check_set_t check_set_get_all(void) {
    check_set_t set = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        check_set_add(&set, i);
    return set;
}

// Returns the checks that are in `set` or in `other`.
static inline check_set_t check_set_unite(check_set_t set, check_set_t other) {
    for (int i = 0; i < CHECK_SET_WORD_COUNT; i++)
        set.words[i] |= other.words[i];
    return set;
}

// Returns the checks that are in `set` but not in `other`.
static inline check_set_t check_set_subtract(check_set_t set, check_set_t other) {
    for (int i = 0; i < CHECK_SET_WORD_COUNT; i++)
        set.words[i] &= ~other.words[i];
    return set;
}

// Returns the checks that are in both `set` and `other`.
static inline check_set_t check_set_intersect(check_set_t set, check_set_t other) {
    return check_set_subtract(set, check_set_subtract(set, other));
}

// Returns whether `set` contains no check.
static inline bool check_set_is_empty(check_set_t set) {
    for (int i = 0; i < CHECK_SET_WORD_COUNT; i++)
        if (set.words[i])
            return false;
    return true;
}

// Returns a hash of `set`.
static inline uint32_t check_set_hash(check_set_t set) {
    uint32_t hash = 0;
    for (int i = 0; i < CHECK_SET_WORD_COUNT; i++)
        hash = 31 * hash + set.words[i];
    return hash;
}

#endif
