/* chat_text.h: an event as a sentence for a chat.
 *
 * Chats read markup and mentions, so what users have written is set as code, with the characters
 * that could end that or call someone replaced by look-alikes. A chat has more readers than the
 * admins: it is not told where a link with a password, a visit limit or access leads. */
#pragma once

#include "base/json.h"
#include "store/event_type.h"

/* data is that of the event in the feed. */
struct slice chat_text_of(enum event_type type, json_object *data, struct arena *arena);
