/* fcgi.c: framing, and what server/fcgi.c relies on in libfcgi. */
#include "server/fcgi.h"

#include <fastcgi.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../unit.h"

static void add_record(struct text *stream, int type, struct slice content, size_t padding)
{
    const char header[] = {
        1, (char)type, 0, 7, (char)(content.len >> 8), (char)content.len, (char)padding, 0
    };

    text_add(stream, (struct slice){ header, sizeof header });
    text_add(stream, content);
    memset(text_extend(stream, padding), 0, padding);
}

static struct slice request_of(char role, struct slice params, struct slice body)
{
    struct text stream = text_in(&arena);

    add_record(&stream, FCGI_BEGIN_REQUEST,
               (struct slice){ (char[8]){ 0, role, FCGI_KEEP_CONN }, 8 }, 0);
    add_record(&stream, FCGI_PARAMS, params, 3);
    add_record(&stream, FCGI_PARAMS, SLICE(""), 0);
    if (body.len > 0)
        add_record(&stream, FCGI_STDIN, body, 1);
    if (role == FCGI_RESPONDER)
        add_record(&stream, FCGI_STDIN, SLICE(""), 2);
    return text_slice(&stream);
}

#define PARAMS SLICE("\x0b\x04REQUEST_URI/a=b")

static bool read_from(int *sockets, struct slice stream, struct request *request)
{
    struct frame frame = { 0 };

    frame_scan(&frame, stream, BODY_MAX_BYTES);
    assert_int_equal(frame.state, FRAME_WHOLE);
    assert_int_equal(write(sockets[1], stream.ptr, stream.len), stream.len);
    *request = (struct request){ 0 };
    return fcgi_read(&sockets[0], &frame, BODY_MAX_BYTES, &arena, request);
}

TEST(a_request_is_whole_at_its_last_byte_however_it_is_cut)
{
    const struct slice stream = request_of(FCGI_RESPONDER, PARAMS, SLICE("body"));

    for (size_t piece = 1; piece <= stream.len; piece++) {
        struct frame frame = { 0 };
        for (size_t at = 0; at < stream.len; at += piece) {
            struct slice part = slice_head(slice_skip(stream, at), piece);
            assert_int_equal(frame.state, FRAME_PARTIAL);
            assert_int_equal(frame_scan(&frame, part, 4), part.len);
        }
        assert_int_equal(frame.state, FRAME_WHOLE);
        assert_int_equal(frame.request_id, 7);
        assert_int_equal(frame.body_bytes, 4);
        assert_true(frame.keeps_connection);
    }
}

TEST(an_authorizer_needs_no_body)
{
    struct frame frame = { 0 };

    frame_scan(&frame, request_of(FCGI_AUTHORIZER, PARAMS, SLICE("")), 0);
    assert_int_equal(frame.state, FRAME_WHOLE);
    assert_true(frame.is_authorizer);
}

TEST(a_long_body_and_another_protocol_are_told_apart)
{
    struct frame long_body = { 0 }, http = { 0 };

    frame_scan(&long_body, request_of(FCGI_RESPONDER, PARAMS, SLICE("12345")), 4);
    frame_scan(&http, SLICE("GET / HTTP/1.1\r\nHost: a\r\n\r\n"), 4);
    assert_int_equal(long_body.state, FRAME_OVERSIZED);
    assert_int_equal(http.state, FRAME_MALFORMED);
}

TEST(a_long_reply_is_cut_into_records)
{
    const struct slice body = { arena_new(&arena, char, 200000), 200000 };
    struct slice rest = frame_reply(7, SLICE("Status: 200 OK\r\n\r\n"), body, &arena);
    size_t output_bytes = 0;

    while (rest.ptr[1] == FCGI_STDOUT) {
        size_t bytes = (size_t)(unsigned char)rest.ptr[4] << 8 | (unsigned char)rest.ptr[5];
        assert_int_equal(rest.ptr[3], 7);
        output_bytes += bytes;
        rest = slice_skip(rest, FCGI_HEADER_LEN + bytes);
    }
    assert_int_equal(output_bytes, 18 + body.len);
    assert_int_equal(rest.ptr[1], FCGI_END_REQUEST);
    assert_int_equal(rest.len, sizeof(FCGI_EndRequestRecord));
}

TEST(libfcgi_takes_a_request_of_its_read_size_whole_and_neither_writes_nor_closes)
{
    const size_t room = FCGI_READ_BYTES - request_of(FCGI_RESPONDER, PARAMS, SLICE("x")).len + 1;
    const struct slice bodies[] = { SLICE(""),
                                    { arena_new(&arena, char, room), room },
                                    SLICE("{}") };
    struct request request;
    int sockets[2];
    char byte;

    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        assert_true(read_from(sockets, request_of(FCGI_RESPONDER, PARAMS, bodies[i]), &request));
        assert_slice(request_param(&request, SLICE("REQUEST_URI")), "/a=b");
        assert_true(slice_equal(request.body, bodies[i]));
        assert_int_equal(read(sockets[0], &byte, 1), -1);
        assert_int_equal(read(sockets[1], &byte, 1), -1);
    }
    assert_int_equal(close(sockets[0]), 0);
    close(sockets[1]);
}

TEST(libfcgi_closes_a_bad_connection_and_accepts_no_other)
{
    struct request request;
    int sockets[2];

    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
    const int given = sockets[0];
    assert_false(read_from(sockets, request_of(FCGI_RESPONDER, SLICE("\x7f\x01short"), SLICE("")),
                           &request));
    assert_int_equal(sockets[0], -1);
    assert_int_equal(fcntl(given, F_GETFD), -1);
    close(sockets[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_is_whole_at_its_last_byte_however_it_is_cut),
        cmocka_unit_test(an_authorizer_needs_no_body),
        cmocka_unit_test(a_long_body_and_another_protocol_are_told_apart),
        cmocka_unit_test(a_long_reply_is_cut_into_records),
        cmocka_unit_test(
            libfcgi_takes_a_request_of_its_read_size_whole_and_neither_writes_nor_closes),
        cmocka_unit_test(libfcgi_closes_a_bad_connection_and_accepts_no_other),
    };

    fcgi_start();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
