/* Puts rules, and the ways in which a trace breaks them, into words. */
#pragma once

#include "incident/profile.h"

extern char *describe_rule(const Profile *profile, const Rule *rule);
extern char *describe_unseen_event(const Profile *profile, const char *name);

/* `counts` is by event. */
extern char *describe_wrong_count(const Profile *profile, const Rule *rule, const int32 *counts);

/* `next` came in place of the rule's successors, and may be BOUNDARY. */
extern char *describe_wrong_order(const Profile *profile, const Rule *rule, int32 next);
