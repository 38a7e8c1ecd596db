/* What each grok name stands for. */
#pragma once

/* A pattern that may hold other names, or NULL if the name is unknown. */
extern const char *grok_definition(const char *name, Size length);
