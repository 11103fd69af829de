/* buckets.h: the bucket API, and the admin's view of the limiter. */
#pragma once

#include "http/exchange.h"

step_fn handle_fill_bucket, handle_public_buckets;
step_fn handle_list_buckets, handle_list_bucket_rules, handle_reset_buckets;
