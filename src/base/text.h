/* Strings in an arena. What allocates gives "" when the arena fails, never NULL. */
#pragma once

#include "base/list.h"

#include <string.h>

#ifdef __GNUC__
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position)
#endif

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *text_copy(Arena *arena, const char *text);
const char *text_slice(Arena *arena, const char *text, size_t length);
const char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
const char *text_replace(Arena *arena, const char *text, const char *old, const char *with);
const char *text_lower(Arena *arena, const char *text);
const char *text_upper(Arena *arena, const char *text);
const char *text_trim(Arena *arena, const char *text, const char *characters);

/* The pieces between any of the separators, less the empty ones. NULL has none. */
Strings text_split(Arena *arena, const char *text, const char *separators);
const char *text_join(Arena *arena, Strings pieces, const char *separator);

/* Adds a formatted piece to a text that text_join will put together. */
void text_add(Arena *arena, Strings *pieces, const char *format, ...) PRINTF_LIKE(3);

bool strings_have(Strings strings, const char *text);
void strings_add_new(Arena *arena, Strings *strings, const char *text);

/* Whether a list of words with single spaces between them has this one. */
bool text_has_slice(const char *words, const char *start, size_t length);

static inline bool text_has_word(const char *words, const char *word) {
    return text_has_slice(words, word, strlen(word));
}

/* Compares up to `length` bytes, without regard to the case of ASCII letters. */
int text_compare_caseless(const char *first, const char *second, size_t length);
bool text_equal_caseless(const char *first, const char *second);

/* The first `needle` in bytes that may hold NULs, or NULL. */
const char *text_find(const char *bytes, size_t size, const char *needle);

static inline bool text_equal(const char *first, const char *second) {
    return strcmp(first, second) == 0;
}

/* The same where either may be NULL. */
static inline bool text_same(const char *first, const char *second) {
    return first && second ? text_equal(first, second) : first == second;
}

/* What follows the prefix, or NULL if the text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Less the byte order mark that some editors put first. */
static inline const char *text_without_mark(const char *text) {
    const char *rest = text_after(text, "\xEF\xBB\xBF");
    return rest ? rest : text;
}

static inline bool text_is_digit(char character) {
    return character >= '0' && character <= '9';
}
