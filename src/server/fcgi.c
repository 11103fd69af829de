#include "server/fcgi.h"

#include <fcgiapp.h>

void fcgi_start(void)
{
    INSIST(FCGX_Init() == 0);
}

static void copy_params(char **environment, struct arena *arena, struct request *out)
{
    size_t count = 0;

    while (environment[count])
        count++;
    out->params = arena_take(arena, count * sizeof *out->params);
    out->param_count = count;
    for (size_t i = 0; i < count; i++) {
        out->params[i].value = arena_copy(arena, slice_of(environment[i]));
        out->params[i].name = slice_cut(&out->params[i].value, '=');
    }
}

static bool copy_body(FCGX_Stream *in, size_t bytes, struct arena *arena, struct request *out)
{
    char *body = arena_take(arena, bytes);

    out->body = (struct slice){ body, bytes };
    return FCGX_GetStr(body, (int)bytes, in) == (int)bytes;
}

/* With no listener and a connection marked as kept, FCGX_Accept_r reads from ipcFd instead of
 * accepting. Detached, it closes a bad one without waiting for the peer. FCGX_Free, unlike
 * FCGX_Finish_r, writes nothing: the library's writes would block, so replies are our own. */
bool fcgi_read(int *fd, const struct frame *frame, size_t body_max_bytes, struct arena *arena,
               struct request *out)
{
    FCGX_Request request;

    FCGX_InitRequest(&request, -1, 0);
    request.ipcFd = *fd;
    request.keepConnection = 1;
    FCGX_Detach(&request);

    bool is_sound = FCGX_Accept_r(&request) == 0;
    if (is_sound) {
        copy_params(request.envp, arena, out);
        out->is_authorizer = frame->is_authorizer;
        out->body_bytes = frame->body_bytes;
        if (frame->state == FRAME_WHOLE && frame->body_bytes > 0 &&
            frame->body_bytes <= body_max_bytes)
            is_sound = copy_body(request.in, frame->body_bytes, arena, out);
        out->held_bytes =
            frame->params_bytes + out->param_count * sizeof *out->params + frame->body_bytes;
    }
    *fd = request.ipcFd < 0 ? -1 : *fd;
    FCGX_Free(&request, 0);
    return is_sound;
}
