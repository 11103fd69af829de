/* base64.h: bytes as Base64, by libsodium. */
#pragma once

#include <sodium.h>

#include "base/arena.h"

enum base64_form {
    BASE64_STANDARD = sodium_base64_VARIANT_ORIGINAL,      /* With + and /, and padded. */
    BASE64_URL = sodium_base64_VARIANT_URLSAFE_NO_PADDING, /* With - and _, and not padded. */
};

/* A NUL follows the text. */
static inline struct slice base64_encode(struct slice bytes, enum base64_form form,
                                         struct arena *arena)
{
    const size_t room = sodium_base64_encoded_len(bytes.len, (int)form);

    return slice_of(sodium_bin2base64(arena_take(arena, room), room,
                                      (const unsigned char *)bytes.ptr, bytes.len, (int)form));
}

/* *out lies in room. False if text is empty, is not in that form, or does not fit. */
static inline bool base64_decode(struct slice text, enum base64_form form, void *room,
                                 size_t room_bytes, struct slice *out)
{
    *out = (struct slice){ room, 0 };
    return text.len > 0 && sodium_base642bin(room, room_bytes, text.ptr, text.len, NULL, &out->len,
                                             NULL, (int)form) == 0;
}
