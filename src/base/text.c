#include "base/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

const char *text_slice(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return copy ? memcpy(copy, text, length) : "";
}

const char *text_copy(Arena *arena, const char *text) {
    return text_slice(arena, text, strlen(text));
}

static const char *format_arguments(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *text = arena_alloc(arena, length < 0 ? SIZE_MAX : (size_t)length + 1);
    if (!text)
        return "";
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_arguments(arena, format, arguments);
    va_end(arguments);
    return text;
}

void text_add(Arena *arena, Strings *pieces, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    list_add(arena, pieces, format_arguments(arena, format, arguments));
    va_end(arguments);
}

const char *text_replace(Arena *arena, const char *text, const char *old, const char *with) {
    Strings pieces = {0};
    for (const char *at = strstr(text, old); at; at = strstr(text, old)) {
        list_add(arena, &pieces, text_slice(arena, text, (size_t)(at - text)));
        text = at + strlen(old);
    }
    if (!pieces.count)
        return text;
    list_add(arena, &pieces, text);
    return text_join(arena, pieces, with);
}

/* Not tolower and toupper: names must compare alike in every locale. */
static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static char upper(char letter) {
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

static const char *converted(Arena *arena, const char *text, char (*convert)(char)) {
    char *copy = arena_alloc(arena, strlen(text) + 1);
    if (!copy)
        return "";
    for (size_t i = 0; text[i]; i++)
        copy[i] = convert(text[i]);
    return copy;
}

const char *text_lower(Arena *arena, const char *text) {
    return converted(arena, text, lower);
}

const char *text_upper(Arena *arena, const char *text) {
    return converted(arena, text, upper);
}

const char *text_trim(Arena *arena, const char *text, const char *characters) {
    text += strspn(text, characters);
    size_t length = strlen(text);
    while (length && strchr(characters, text[length - 1]))
        length--;
    return text[length] ? text_slice(arena, text, length) : text;
}

Strings text_split(Arena *arena, const char *text, const char *separators) {
    Strings pieces = {0};
    while (text && *text) {
        size_t length = strcspn(text, separators);
        if (length)
            list_add(arena, &pieces, text[length] ? text_slice(arena, text, length) : text);
        text += length ? length : 1;
    }
    return pieces;
}

const char *text_join(Arena *arena, Strings pieces, const char *separator) {
    size_t size = 1;
    FOR_EACH (const char, piece, pieces)
        size += strlen(piece) + strlen(separator);
    char *text = arena_alloc(arena, size);
    if (!text)
        return "";
    char *end = text;
    FOR_EACH (const char, piece, pieces) {
        for (const char *from = piece_index ? separator : ""; *from; from++)
            *end++ = *from;
        for (const char *from = piece; *from; from++)
            *end++ = *from;
    }
    return text;
}

bool strings_have(Strings strings, const char *text) {
    FOR_EACH (const char, string, strings)
        if (text_equal(string, text))
            return true;
    return false;
}

void strings_add_new(Arena *arena, Strings *strings, const char *text) {
    if (!strings_have(*strings, text))
        list_add(arena, strings, text);
}

bool text_has_slice(const char *words, const char *start, size_t length) {
    for (; *words; words += *words == ' ') {
        size_t own = strcspn(words, " ");
        if (own == length && memcmp(words, start, length) == 0)
            return true;
        words += own;
    }
    return false;
}

int text_compare_caseless(const char *first, const char *second, size_t length) {
    for (size_t i = 0; i < length; i++) {
        int difference = (unsigned char)lower(first[i]) - (unsigned char)lower(second[i]);
        if (difference || !first[i])
            return difference;
    }
    return 0;
}

bool text_equal_caseless(const char *first, const char *second) {
    return text_compare_caseless(first, second, SIZE_MAX) == 0;
}

const char *text_find(const char *bytes, size_t size, const char *needle) {
    size_t length = strlen(needle);
    for (size_t at = 0; at + length <= size; at++) {
        const char *start = memchr(bytes + at, needle[0], size - length - at + 1);
        if (!start || memcmp(start, needle, length) == 0)
            return start;
        at = (size_t)(start - bytes);
    }
    return NULL;
}
