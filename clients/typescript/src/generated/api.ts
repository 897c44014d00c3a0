// Made by `npm run generate` from the server's OpenAPI document. Do not edit.
export interface paths {
    "/api/v1/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Deploy models and set definitions, all or nothing */
        post: operations["apply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/atomic": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Run several commands as one */
        post: operations["atomic"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackouts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List blackouts */
        get: operations["list_blackouts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackouts/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a blackout */
        get: operations["get_blackout"];
        /** Define a blackout */
        put: operations["define_blackout"];
        post?: never;
        /** Delete a blackout */
        delete: operations["delete_blackout"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackouts/{name}/end": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End the period of a blackout that is on now
         * @description Its later periods still come.
         */
        post: operations["end_blackout"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List channels */
        get: operations["list_channels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a channel */
        get: operations["get_channel"];
        /** Define a channel */
        put: operations["define_channel"];
        post?: never;
        /**
         * Delete a channel
         * @description Its waiting notifications stay in its queue.
         */
        delete: operations["delete_channel"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a test notification, once, and say what happened
         * @description It makes no job, so no pause stops it. It ignores an idempotency key.
         */
        post: operations["test_channel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/definitions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the definitions of every kind as they were stated */
        get: operations["list_definitions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/doctor": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check the server, its store and every namespace
         * @description It answers with 200 whatever it finds, even while the store is down.
         */
        get: operations["doctor"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List faults, newest first */
        get: operations["list_faults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count faults in groups
         * @description Grouping by `category` covers all categories, unless the filter names one.
         */
        get: operations["group_faults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a fault */
        get: operations["get_fault"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Abort the failed job, or cancel the failed step's instance */
        post: operations["abort_fault"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Try the failed job or step again */
        post: operations["retry_fault"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List what has happened to definitions, pauses and blackouts */
        get: operations["list_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List instances, ended ones too */
        get: operations["list_instances"];
        put?: never;
        /** Start instances */
        post: operations["start_instances"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show an instance with its variables and active steps */
        get: operations["get_instance"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel an instance */
        post: operations["cancel_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/fire": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Fire a timer that the instance waits for, before it is due */
        post: operations["fire_timer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get what an instance has done, oldest first */
        get: operations["get_trace"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/variables": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set variables in the instance's own scope */
        patch: operations["set_variables"];
        trace?: never;
    };
    "/api/v1/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List jobs, finished ones too */
        get: operations["list_jobs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/heartbeats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Extend leases */
        post: operations["heartbeats"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/results": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Complete, fail or release jobs
         * @description It needs no idempotency key, and ignores one: a token counts once.
         */
        post: operations["results"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a job */
        get: operations["get_job"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Abort a job
         * @description For a task of a process, this cancels the instance.
         */
        post: operations["abort_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a job from its worker, with no attempt spent
         * @description The worker's result is then refused.
         */
        post: operations["release_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Retry a faulted job, with all its attempts */
        post: operations["retry_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/run-now": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End a job's delay or backoff */
        post: operations["run_job_now"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Publish messages */
        post: operations["publish_messages"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List namespaces */
        get: operations["list_namespaces"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a namespace */
        get: operations["get_namespace"];
        /** Make a namespace, unless it is there */
        put: operations["create_namespace"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pause a namespace */
        post: operations["pause_namespace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a namespace */
        post: operations["resume_namespace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pause every namespace */
        post: operations["pause_everything"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/pauses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the pauses that are on in a namespace */
        get: operations["list_pauses"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List processes */
        get: operations["list_processes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a process */
        get: operations["get_process"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/instances": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Start an instance, and perhaps wait for its result */
        post: operations["start_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop the deliveries and timers of a process */
        post: operations["pause_process"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a process */
        post: operations["resume_process"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the versions of a process, newest first */
        get: operations["list_versions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/xml": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the file that a process came in */
        get: operations["get_model"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List queues */
        get: operations["list_queues"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a queue */
        get: operations["get_queue"];
        /** Set all settings of a queue */
        put: operations["define_queue"];
        post?: never;
        /**
         * Delete a queue's definition
         * @description Its jobs stay, under the default settings. A queue that has never had a job goes altogether.
         */
        delete: operations["delete_queue"];
        options?: never;
        head?: never;
        /**
         * Change some settings of a queue
         * @description Null gives a setting its default again.
         */
        patch: operations["amend_queue"];
        trace?: never;
    };
    "/api/v1/queues/{queue}/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Enqueue jobs */
        post: operations["enqueue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/leases": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lease jobs
         * @description It ignores an idempotency key: jobs whose answer is lost come back when their lease lapses.
         */
        post: operations["lease"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop a queue's deliveries */
        post: operations["pause_queue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a queue */
        post: operations["resume_queue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List recoveries */
        get: operations["list_recoveries"];
        put?: never;
        /** Act on the open faults that match a filter */
        post: operations["create_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a recovery */
        get: operations["get_recovery"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/batches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a recovery's batches, oldest first */
        get: operations["list_recovery_batches"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel a recovery; the faults that remain stay open */
        post: operations["cancel_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/items": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a recovery's faults with their outcomes, in the order of their turns */
        get: operations["list_recovery_items"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/pace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a recovery another rate and batch size */
        post: operations["pace_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pause a recovery */
        post: operations["pause_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a recovery */
        post: operations["resume_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recovery-previews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** See what a recovery would act on, and what is in its way */
        post: operations["preview_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End the pause of everything
         * @description Narrower pauses stay.
         */
        post: operations["resume_everything"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List schedules */
        get: operations["list_schedules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a schedule with its next and last runs */
        get: operations["get_schedule"];
        /** Define a schedule */
        put: operations["define_schedule"];
        post?: never;
        /**
         * Delete a schedule
         * @description The work that it has made stays.
         */
        delete: operations["delete_schedule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop a schedule's runs */
        post: operations["pause_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a schedule */
        post: operations["resume_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Run a schedule now, out of turn
         * @description The answer has the id of the job, instance or message.
         */
        post: operations["run_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/searches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List saved searches */
        get: operations["list_searches"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/searches/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a saved search */
        get: operations["get_search"];
        /** Save a search */
        put: operations["define_search"];
        post?: never;
        /** Delete a saved search */
        delete: operations["delete_search"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/signing-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show the secret that the server made for signing pushes and webhooks */
        get: operations["get_signing_secret"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List tokens */
        get: operations["list_tokens"];
        put?: never;
        /** Make a token */
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke a token */
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/upcoming": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what is coming due, soonest first
         * @description Delayed jobs, timers, the next run of each schedule, and the next start and end of each blackout. It has one page.
         */
        get: operations["list_upcoming"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/why/{what}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Give every reason that something is not moving
         * @description It takes an id of any namespace, a business key, or a name.
         */
        get: operations["why"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description It has exactly one of `enqueue`, `start`, `message` and `notify`. */
        Action: {
            /** @description A queue. */
            enqueue?: string | null;
            /** @description The job's key, the instance's business key, or the message's correlation key. */
            key?: string | null;
            /** @description The name of a message. */
            message?: string | null;
            /** @description A channel. */
            notify?: string | null;
            payload?: components["schemas"]["Json"] | null;
            /** @description Not supported yet. */
            publish?: string | null;
            /** @description A process. */
            start?: string | null;
            /** @description For `start` and `message`. */
            variables?: components["schemas"]["Variables"];
        };
        Applied: {
            items: components["schemas"]["AppliedItem"][];
        };
        AppliedItem: {
            change: components["schemas"]["Change"];
            /** @description Such as `attempts: 5 -> 10`. */
            differences: string[];
            /** @description `process`, or the kind of a definition. */
            kind: string;
            name: string;
            /** @description The live edits that this undoes. */
            overwrites: string[];
            /**
             * Format: int32
             * @description Of a process.
             */
            version?: number | null;
        };
        /** @description All of these commands take effect, in order, or none. */
        Atomic: {
            commands: components["schemas"]["AtomicCommand"][];
        };
        AtomicCommand: {
            enqueue: {
                jobs: components["schemas"]["NewJob"][];
                queue: string;
            };
        } | {
            result: components["schemas"]["JobResult"];
        } | {
            start: components["schemas"]["NewInstance"];
        } | {
            message: components["schemas"]["NewMessage"];
        };
        AtomicResults: {
            /** @description For each command, the ids of the jobs, instance or message that it made. */
            ids: components["schemas"]["Id"][][];
        };
        AttemptError: {
            at: components["schemas"]["Time"];
            /** Format: int32 */
            attempt: number;
            code: string;
            message: string;
            target?: string | null;
            worker?: string | null;
        };
        Blackout: {
            active: boolean;
            from?: components["schemas"]["Time"] | null;
            name: string;
            settings: components["schemas"]["BlackoutDefinition"];
            to?: components["schemas"]["Time"] | null;
        };
        /** @description Times in which work waits. With no queue, process or schedule named, it covers the whole namespace. */
        BlackoutDefinition: {
            /** @description RFC 3339, or a date and time of `zone` such as `2030-12-24 18:00`. */
            from?: string | null;
            /** @description In a definition file only: an iCalendar file, which `apply` turns into `periods`. */
            holidays?: string | null;
            /** @description Further one-off periods, such as holidays. */
            periods?: components["schemas"]["Period"][];
            processes?: string[] | null;
            queues?: string[] | null;
            schedules?: string[] | null;
            to?: string | null;
            weekly?: components["schemas"]["Period"] | null;
            /** @description Such as `Europe/Berlin`. The default is UTC. */
            zone?: string | null;
        };
        BlockedKey: {
            /**
             * Format: int64
             * @description The jobs that wait behind it.
             */
            behind: number;
            fault: components["schemas"]["Id"];
            job: components["schemas"]["Id"];
            /** @description Empty in a strictly ordered queue. */
            key: string;
        };
        /** @description A business error for an error boundary event to catch. Uncaught, it makes the job faulted. */
        BpmnError: {
            code: string;
            message?: string;
            variables?: components["schemas"]["Variables"];
        };
        Cause: {
            /** @description What is held up, such as `job 12` or `queue mail`. */
            about: string;
            /** @description Stable, such as `paused`, `capacity` or `no_worker`. */
            code: string;
            detail: string;
            /** @description The command that ends it. Words in capitals are yours to fill in. */
            remedy: string;
            until?: components["schemas"]["Time"] | null;
        };
        /** @enum {string} */
        Change: "created" | "updated" | "unchanged";
        Channel: {
            counts: components["schemas"]["JobCounts"];
            name: string;
            /** @description What in this server's settings keeps it from delivering. */
            problem?: string | null;
            /** @description Its notifications are the jobs of this queue. */
            queue: string;
            settings: components["schemas"]["ChannelDefinition"];
        };
        /** @description Where notifications go: either a webhook, or mail addresses. */
        ChannelDefinition: {
            /** @description Their domains must be in the server's setting `mail.allowed_domains`. */
            email?: string[] | null;
            /** @description `http` or `https`, without a user or password. */
            webhook?: string | null;
        };
        /** @description What became of a test notification. */
        ChannelTest: {
            /** @description The code with which a job would have failed. */
            code?: string | null;
            delivered: boolean;
            detail: string;
        };
        CheckedNamespace: {
            name: string;
            /** @description The other server that runs it. Only that one knows its workers, rates and commits. */
            runs_on?: string | null;
        };
        Checkup: {
            /** @description Worst first. A healthy system has none. */
            findings: components["schemas"]["Finding"][];
            namespaces: components["schemas"]["CheckedNamespace"][];
            /** @description Whether any finding is worse than a notice. */
            needs_person: boolean;
        };
        /** @enum {string} */
        DefinitionKind: "Queue" | "Blackout" | "Schedule" | "Channel" | "Search";
        /**
         * @description A length of time: `250ms`, `30s`, `5m`, `2h`, `7d`, `1h 30m`, or ISO 8601 (`PT30S`).
         * @example 30s
         */
        Duration: string;
        /** @description Who ended work, and why. */
        EndedBy: {
            /** @description The name of the token, or of the rule. */
            by: string;
            reason?: string | null;
        };
        /** @description All of these jobs are enqueued, or none. */
        Enqueue: {
            jobs: components["schemas"]["NewJob"][];
        };
        Fault: {
            after_recovery?: components["schemas"]["Id"] | null;
            /** @description The job's failed attempts, oldest first. */
            attempts: components["schemas"]["AttemptError"][];
            /** @description Of the instance, or the key of a plain job. */
            business_key?: string | null;
            category: components["schemas"]["FaultCategory"];
            closed?: components["schemas"]["Time"] | null;
            closed_by?: string | null;
            code: string;
            element?: string | null;
            id: components["schemas"]["Id"];
            instance?: components["schemas"]["Id"] | null;
            job?: components["schemas"]["Id"] | null;
            message: string;
            /** @description The policy that applied. */
            policy?: string | null;
            process?: string | null;
            queue?: string | null;
            raised: components["schemas"]["Time"];
            /** @description The message with `#` for its ids, numbers and times. */
            signature: string;
            state: components["schemas"]["FaultState"];
            /** @description The host that the last attempt was calling. */
            target?: string | null;
            type: components["schemas"]["FaultType"];
            /** Format: int32 */
            version?: number | null;
            /** @description Of the last attempt. */
            worker?: string | null;
        };
        /** @enum {string} */
        FaultCategory: "needs_recovery" | "not_recoverable" | "recovered" | "retried_automatically" | "any";
        /**
         * @description What faults are grouped by.
         * @enum {string}
         */
        FaultField: "category" | "type" | "code" | "signature" | "process" | "version" | "element" | "queue" | "worker" | "target" | "policy";
        /** @description A fault must match every field that is given. Empty text, or version 0, matches those that have no such value. */
        FaultFilter: {
            before?: components["schemas"]["Moment"] | null;
            business_key?: string | null;
            category?: components["schemas"]["FaultCategory"] | null;
            code?: string | null;
            element?: string | null;
            instance?: components["schemas"]["Id"] | null;
            policy?: string | null;
            process?: string | null;
            queue?: string | null;
            /** @description A saved search, which the other fields narrow. */
            search?: string | null;
            signature?: string | null;
            since?: components["schemas"]["Moment"] | null;
            target?: string | null;
            type?: components["schemas"]["FaultType"] | null;
            /** Format: int32 */
            version?: number | null;
            worker?: string | null;
        };
        FaultGroup: {
            /** Format: int64 */
            count: number;
            /** @description Finds the group's faults. */
            filter: components["schemas"]["FaultFilter"];
            /** @description These two may be those of faults that have left the group since. */
            first_seen: components["schemas"]["Time"];
            last_seen: components["schemas"]["Time"];
            /** @description How many of its faults were raised in each of twelve periods, oldest first. */
            trend: number[];
            /** @description Of the first field in `by`; null for faults that have none. */
            value?: string | null;
            /** @description Of each field in `by`. */
            values: (string | null)[];
        };
        FaultGroups: {
            by: components["schemas"]["FaultField"][];
            /** @description The largest first. */
            items: components["schemas"]["FaultGroup"][];
            /** @description Always null: raise `limit` or narrow the filter to see smaller groups. */
            next?: string | null;
            /**
             * Format: int64
             * @description The faults that match, in groups that are listed or not.
             */
            total: number;
            /** @description When the first period of each trend begins, and how long the periods are. */
            trend_from: components["schemas"]["Time"];
            trend_step: components["schemas"]["Duration"];
        };
        /**
         * @description What became of the work.
         * @enum {string}
         */
        FaultState: "open" | "retried" | "aborted";
        /** @enum {string} */
        FaultType: "system" | "business" | "expression" | "lapsed_lease";
        FileProblem: {
            /** Format: int32 */
            column: number;
            file: string;
            /** Format: int32 */
            line: number;
            message: string;
        };
        /** @description One part for each file. A file name that ends in `.toml` holds definitions, and one in `.ics` the holidays that they name; any other holds BPMN. */
        Files: {
            files: string[];
        };
        Finding: {
            /** @description Such as `queue mail`. */
            about: string;
            /** @description Stable, such as `no_worker` or `store_stalled`. */
            code: string;
            detail: string;
            evidence: string[];
            /** @description Null when it concerns the whole server. */
            namespace?: string | null;
            /** @description The command that ends it, or else what to do. Words in capitals are yours to fill in. */
            remedy: string;
            severity: components["schemas"]["Severity"];
            until?: components["schemas"]["Time"] | null;
        };
        FireTimer: {
            /** @description The id of a timer event. */
            element: string;
        };
        Growth: {
            /** Format: int64 */
            from: number;
            /** Format: int64 */
            to: number;
            within: components["schemas"]["Duration"];
        };
        Heartbeats: {
            jobs: components["schemas"]["Held"][];
        };
        Held: {
            id: components["schemas"]["Id"];
            token: string;
        };
        /** @description Something that happened to a definition or a pause. */
        HistoryEntry: {
            /** @description `created`, `updated`, `deleted`, `paused`, `resumed`, `began` or `ended`. */
            action: string;
            at: components["schemas"]["Time"];
            /** @description The name of the token; `weirgate` for what time brought about. */
            by: string;
            definition?: components["schemas"]["Json"] | null;
            /** @description What changed, such as `capacity: 5 -> 2`; or the reason for a pause. */
            details: string[];
            /** @description The file that was applied. A change without one is a live edit. */
            file?: string | null;
            /** @description The kind of a definition, or of a pause's scope. */
            kind: string;
            name: string;
        };
        /**
         * @description A whole number below 2^53, written as a string.
         * @example 42
         */
        Id: string;
        /** @description The ids of what was created, in the order of the request. */
        Ids: {
            /** @description Positions whose dedupe key was in use. Their id is that of the earlier job. */
            duplicates?: number[];
            ids: components["schemas"]["Id"][];
        };
        Instance: {
            business_key?: string | null;
            cancelled?: components["schemas"]["EndedBy"] | null;
            ended?: components["schemas"]["Time"] | null;
            id: components["schemas"]["Id"];
            process: string;
            started: components["schemas"]["Time"];
            state: components["schemas"]["InstanceState"];
            /** Format: int32 */
            version: number;
        };
        InstanceCounts: {
            /** Format: int64 */
            active: number;
            /** Format: int64 */
            cancelled: number;
            /** Format: int64 */
            completed: number;
            /** Format: int64 */
            faulted: number;
        };
        InstanceDetail: components["schemas"]["Instance"] & {
            /** @description The active steps; at most 1,000. */
            steps: components["schemas"]["Step"][];
            /** @description The variables of the instance's own scope. */
            variables: components["schemas"]["Variables"];
        };
        /** @enum {string} */
        InstanceState: "active" | "faulted" | "completed" | "cancelled";
        /** @enum {string} */
        ItemOutcome: "remaining" | "done" | "skipped" | "refused" | "failed_again";
        Job: {
            aborted?: components["schemas"]["EndedBy"] | null;
            /**
             * Format: int32
             * @description Deliveries so far.
             */
            attempt: number;
            /**
             * Format: int32
             * @description Failures that it takes from now for the job to be faulted.
             */
            attempts_left: number;
            created: components["schemas"]["Time"];
            dedupe?: string | null;
            due?: components["schemas"]["Time"] | null;
            ended?: components["schemas"]["Time"] | null;
            /** @description The latest failed attempts, oldest first. */
            errors: components["schemas"]["AttemptError"][];
            fault?: components["schemas"]["Id"] | null;
            id: components["schemas"]["Id"];
            key?: string | null;
            output?: components["schemas"]["Json"] | null;
            payload?: components["schemas"]["Json"] | null;
            /** Format: int32 */
            priority: number;
            queue: string;
            state: components["schemas"]["JobState"];
            task?: components["schemas"]["Task"] | null;
            /** @description Who holds it, or who completed it. */
            worker?: string | null;
        };
        JobCounts: {
            /** Format: int64 */
            aborted: number;
            /**
             * Format: int64
             * @description Waiting jobs with an earlier job of their key ahead of them.
             */
            blocked: number;
            /** Format: int64 */
            completed: number;
            /**
             * Format: int64
             * @description Waiting jobs that the engine made while the queue was at its `max_depth`.
             */
            deferred: number;
            /**
             * Format: int64
             * @description Waiting jobs that are not due yet.
             */
            delayed: number;
            /** Format: int64 */
            faulted: number;
            /**
             * Format: int64
             * @description Waiting jobs that were passed over because their process is paused or blacked out.
             */
            held: number;
            /** Format: int64 */
            leased: number;
            /**
             * Format: int64
             * @description Includes the delayed, blocked, held and deferred jobs.
             */
            waiting: number;
        };
        /** @description A failed attempt. */
        JobError: {
            backoff?: components["schemas"]["Duration"] | null;
            code?: string | null;
            /** @description Cut at 16 KiB. */
            message?: string;
            /** @description False makes the job faulted at once. The default is true. */
            retry?: boolean | null;
            /** @description The host that the worker was calling, by which faults can be grouped. */
            target?: string | null;
        };
        /** @description At most one of `output`, `error`, `bpmn_error` and `release`. With none, the job is completed. */
        JobResult: {
            bpmn_error?: components["schemas"]["BpmnError"] | null;
            error?: components["schemas"]["JobError"] | null;
            id: components["schemas"]["Id"];
            output?: components["schemas"]["Json"] | null;
            /** @description Put the job back untouched, with no attempt spent. */
            release?: boolean;
            token: string;
        };
        /** @enum {string} */
        JobState: "waiting" | "leased" | "faulted" | "completed" | "aborted";
        /** @description Any JSON value. It comes back exactly as it went in. */
        Json: unknown;
        LeaseRequest: {
            lease?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description The most jobs to take. One answer holds at most 1,000.
             */
            max: number;
            wait?: components["schemas"]["Duration"] | null;
            worker?: string | null;
        };
        Leased: {
            jobs: components["schemas"]["LeasedJob"][];
            lease?: components["schemas"]["Duration"] | null;
        };
        LeasedJob: {
            /**
             * Format: int32
             * @description Counts deliveries, from 1.
             */
            attempt: number;
            id: components["schemas"]["Id"];
            key?: string | null;
            /** @description For a task of a process: an object with the variables that the task sees. */
            payload: components["schemas"]["Json"];
            task?: components["schemas"]["Task"] | null;
            /** @description New for each attempt. Results and heartbeats must carry it. */
            token: string;
        };
        /** @description All of these messages are published, or none. */
        Messages: {
            messages: components["schemas"]["NewMessage"][];
        };
        /**
         * @description What becomes of slots that passed during downtime, a pause or a blackout.
         * @enum {string}
         */
        Missed: "skip" | "once" | "all";
        /** @description A time in RFC 3339, or a length such as `1h` for that long ago. */
        Moment: string;
        Namespace: {
            created: components["schemas"]["Time"];
            name: string;
            /** @description Why this node does not run the namespace now; null when it does. */
            unavailable?: string | null;
        };
        NewInstance: {
            /** @description Your name for this instance, such as an order number. It need not be unique. */
            business_key?: string | null;
            process: string;
            variables?: components["schemas"]["Variables"];
            /**
             * Format: int32
             * @description The default is the newest.
             */
            version?: number | null;
        };
        NewJob: {
            /** @description While an unfinished job of this queue has the same dedupe key, no second one is made. */
            dedupe?: string | null;
            delay?: components["schemas"]["Duration"] | null;
            /** @description What the job is about, such as an account. It is handed to the worker. */
            key?: string | null;
            payload: components["schemas"]["Json"];
            /**
             * Format: int32
             * @description Higher goes first. The default is 0.
             */
            priority?: number | null;
        };
        NewMessage: {
            /** @description While a message with this name, key and id is kept, no second one is published. */
            id?: string | null;
            /** @description The correlation key. Empty for a message that only starts instances. */
            key?: string;
            name: string;
            ttl?: components["schemas"]["Duration"] | null;
            variables?: components["schemas"]["Variables"];
        };
        /** @description With neither `until` nor `for`, the pause lasts until it is resumed. */
        NewPause: {
            for?: components["schemas"]["Duration"] | null;
            reason?: string | null;
            until?: components["schemas"]["Time"] | null;
        };
        NewRecovery: {
            action?: components["schemas"]["RecoveryAction"];
            /** @description Must be true if the filter is empty. */
            all?: boolean;
            at?: components["schemas"]["Time"] | null;
            /**
             * Format: int32
             * @description So many at once, with the pauses that keep to `rate`.
             */
            batch?: number | null;
            /** @description It selects the open faults that match now; later ones are not added. */
            filter?: components["schemas"]["FaultFilter"];
            /**
             * Format: int32
             * @description Only so many of the faults, the oldest ones.
             */
            max?: number | null;
            /** @description The default is `recovery-` and the id. */
            name?: string | null;
            /**
             * @description Spread evenly, unless `batch` is given. The default is as fast as it goes.
             * @example 100/1m
             */
            rate?: string | null;
            reason?: string | null;
            /** @description It pauses itself when at least 20, and most, of what it retried have failed again. The default is true. */
            self_pause?: boolean | null;
            until?: components["schemas"]["Time"] | null;
        };
        NewToken: {
            name: string;
        };
        /** @description A lease request that never waits. */
        NextLease: {
            lease?: components["schemas"]["Duration"] | null;
            /** Format: int32 */
            max: number;
            queue: string;
            worker?: string | null;
        };
        /**
         * @description What a faulted job does to the jobs that are ordered behind it.
         * @enum {string}
         */
        OnFault: "block" | "set_aside";
        /** @enum {string} */
        Order: "none" | "key" | "strict";
        /**
         * @description What becomes of a slot while the job or instance of the last run has not ended.
         * @enum {string}
         */
        Overlap: "allow" | "skip" | "wait";
        /** @description One page of a list. */
        Page_Blackout: {
            items: {
                active: boolean;
                from?: components["schemas"]["Time"] | null;
                name: string;
                settings: components["schemas"]["BlackoutDefinition"];
                to?: components["schemas"]["Time"] | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Channel: {
            items: {
                counts: components["schemas"]["JobCounts"];
                name: string;
                /** @description What in this server's settings keeps it from delivering. */
                problem?: string | null;
                /** @description Its notifications are the jobs of this queue. */
                queue: string;
                settings: components["schemas"]["ChannelDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Fault: {
            items: {
                after_recovery?: components["schemas"]["Id"] | null;
                /** @description The job's failed attempts, oldest first. */
                attempts: components["schemas"]["AttemptError"][];
                /** @description Of the instance, or the key of a plain job. */
                business_key?: string | null;
                category: components["schemas"]["FaultCategory"];
                closed?: components["schemas"]["Time"] | null;
                closed_by?: string | null;
                code: string;
                element?: string | null;
                id: components["schemas"]["Id"];
                instance?: components["schemas"]["Id"] | null;
                job?: components["schemas"]["Id"] | null;
                message: string;
                /** @description The policy that applied. */
                policy?: string | null;
                process?: string | null;
                queue?: string | null;
                raised: components["schemas"]["Time"];
                /** @description The message with `#` for its ids, numbers and times. */
                signature: string;
                state: components["schemas"]["FaultState"];
                /** @description The host that the last attempt was calling. */
                target?: string | null;
                type: components["schemas"]["FaultType"];
                /** Format: int32 */
                version?: number | null;
                /** @description Of the last attempt. */
                worker?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_HistoryEntry: {
            items: {
                /** @description `created`, `updated`, `deleted`, `paused`, `resumed`, `began` or `ended`. */
                action: string;
                at: components["schemas"]["Time"];
                /** @description The name of the token; `weirgate` for what time brought about. */
                by: string;
                definition?: components["schemas"]["Json"] | null;
                /** @description What changed, such as `capacity: 5 -> 2`; or the reason for a pause. */
                details: string[];
                /** @description The file that was applied. A change without one is a live edit. */
                file?: string | null;
                /** @description The kind of a definition, or of a pause's scope. */
                kind: string;
                name: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Instance: {
            items: {
                business_key?: string | null;
                cancelled?: components["schemas"]["EndedBy"] | null;
                ended?: components["schemas"]["Time"] | null;
                id: components["schemas"]["Id"];
                process: string;
                started: components["schemas"]["Time"];
                state: components["schemas"]["InstanceState"];
                /** Format: int32 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Job: {
            items: {
                aborted?: components["schemas"]["EndedBy"] | null;
                /**
                 * Format: int32
                 * @description Deliveries so far.
                 */
                attempt: number;
                /**
                 * Format: int32
                 * @description Failures that it takes from now for the job to be faulted.
                 */
                attempts_left: number;
                created: components["schemas"]["Time"];
                dedupe?: string | null;
                due?: components["schemas"]["Time"] | null;
                ended?: components["schemas"]["Time"] | null;
                /** @description The latest failed attempts, oldest first. */
                errors: components["schemas"]["AttemptError"][];
                fault?: components["schemas"]["Id"] | null;
                id: components["schemas"]["Id"];
                key?: string | null;
                output?: components["schemas"]["Json"] | null;
                payload?: components["schemas"]["Json"] | null;
                /** Format: int32 */
                priority: number;
                queue: string;
                state: components["schemas"]["JobState"];
                task?: components["schemas"]["Task"] | null;
                /** @description Who holds it, or who completed it. */
                worker?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Namespace: {
            items: {
                created: components["schemas"]["Time"];
                name: string;
                /** @description Why this node does not run the namespace now; null when it does. */
                unavailable?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Pause: {
            items: {
                /** @description The name of the token. */
                by: string;
                /** @description Of the queue, process or schedule. */
                name?: string | null;
                reason?: string | null;
                scope: components["schemas"]["Scope"];
                since: components["schemas"]["Time"];
                until?: components["schemas"]["Time"] | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Process: {
            items: {
                /** @description Over all versions. */
                counts: components["schemas"]["InstanceCounts"];
                /** @description The id in the model. */
                id: string;
                /** @description The name in the newest version. */
                name?: string | null;
                /**
                 * Format: int32
                 * @description The newest version.
                 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_ProcessVersion: {
            items: {
                deployed: components["schemas"]["Time"];
                file: string;
                /** @description Its `processDefinitionKey` under `/v2`. */
                key: components["schemas"]["Id"];
                /** Format: int32 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Queue: {
            items: {
                counts: components["schemas"]["JobCounts"];
                name: string;
                /** @description Every setting, with defaults filled in. */
                settings: components["schemas"]["QueueDefinition"];
                status: components["schemas"]["QueueStatus"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Recovery: {
            items: {
                action: components["schemas"]["RecoveryAction"];
                at: components["schemas"]["Time"];
                /** Format: int32 */
                batch?: number | null;
                /** Format: int64 */
                batches: number;
                by: string;
                created: components["schemas"]["Time"];
                /**
                 * Format: int64
                 * @description Those that it acted on.
                 */
                done: number;
                ended?: components["schemas"]["Time"] | null;
                /**
                 * Format: int64
                 * @description Those among `done` that have a new fault. It can still rise after the end.
                 */
                failed_again: number;
                filter: components["schemas"]["FaultFilter"];
                finishes?: components["schemas"]["Time"] | null;
                id: components["schemas"]["Id"];
                name: string;
                /** @description Why it is paused or held up, or ended early. */
                note?: string | null;
                /** @description It is paused, because most of what it retried failed again. */
                paused_itself: boolean;
                rate?: string | null;
                reason?: string | null;
                /** Format: int64 */
                remaining: number;
                self_pause: boolean;
                /**
                 * Format: int64
                 * @description Those that had been resolved meanwhile, or that refused the action.
                 */
                skipped: number;
                state: components["schemas"]["RecoveryState"];
                /** Format: int64 */
                total: number;
                until?: components["schemas"]["Time"] | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_RecoveryBatch: {
            items: {
                at: components["schemas"]["Time"];
                /** Format: int64 */
                done: number;
                /** Format: int64 */
                failed_again: number;
                /**
                 * Format: int64
                 * @description From 1.
                 */
                number: number;
                /**
                 * Format: int64
                 * @description The position of its first item.
                 */
                position: number;
                /** Format: int64 */
                skipped: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_RecoveryItem: {
            items: {
                fault: components["schemas"]["Id"];
                outcome: components["schemas"]["ItemOutcome"];
                /**
                 * Format: int64
                 * @description From 0. It also serves as a cursor.
                 */
                position: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_SavedSearch: {
            items: {
                name: string;
                settings: components["schemas"]["SearchDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Schedule: {
            items: {
                counts: components["schemas"]["RunCounts"];
                /** @description Newest first; the last five of each outcome. */
                last: components["schemas"]["ScheduleRun"][];
                name: string;
                /** @description The next five slots. One in the past is still to be dealt with. */
                next: components["schemas"]["Time"][];
                /** @description What `why` says of the schedule. */
                reasons: components["schemas"]["Cause"][];
                settings: components["schemas"]["ScheduleDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_StatedDefinition: {
            items: {
                definition: components["schemas"]["Json"];
                kind: components["schemas"]["DefinitionKind"];
                name: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Token: {
            items: {
                created: components["schemas"]["Time"];
                name: string;
                /** @description Only in the answer that creates the token. */
                secret?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_TraceEntry: {
            items: {
                at: components["schemas"]["Time"];
                element: string;
                event: components["schemas"]["TraceEvent"];
                related?: components["schemas"]["Id"] | null;
                step: components["schemas"]["Id"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Upcoming: {
            items: {
                at: components["schemas"]["Time"];
                /** @description The timer's event. */
                element?: string | null;
                id?: components["schemas"]["Id"] | null;
                kind: components["schemas"]["UpcomingKind"];
                /** @description Of the queue, process, schedule or blackout. */
                name: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        Pause: {
            /** @description The name of the token. */
            by: string;
            /** @description Of the queue, process or schedule. */
            name?: string | null;
            reason?: string | null;
            scope: components["schemas"]["Scope"];
            since: components["schemas"]["Time"];
            until?: components["schemas"]["Time"] | null;
        };
        /** @description Each is at most a fifth above the true value. */
        Percentiles: {
            mean: components["schemas"]["Duration"];
            p50: components["schemas"]["Duration"];
            p95: components["schemas"]["Duration"];
            p99: components["schemas"]["Duration"];
        };
        /** @description It includes `from`, and ends just before `to`. */
        Period: {
            from: string;
            to: string;
        };
        /** @description An error, as `application/problem+json`. */
        Problem: {
            /** @description Stable, such as `LEASE_LOST`. */
            code: string;
            /** @description The cause, and what to do about it. */
            detail: string;
            /** @description For files: every problem with its place. */
            problems?: components["schemas"]["FileProblem"][];
            /** @description Nothing was changed, and the same request may succeed later. */
            retryable: boolean;
            /** Format: int32 */
            status: number;
            title: string;
        };
        Process: {
            /** @description Over all versions. */
            counts: components["schemas"]["InstanceCounts"];
            /** @description The id in the model. */
            id: string;
            /** @description The name in the newest version. */
            name?: string | null;
            /**
             * Format: int32
             * @description The newest version.
             */
            version: number;
        };
        ProcessVersion: {
            deployed: components["schemas"]["Time"];
            file: string;
            /** @description Its `processDefinitionKey` under `/v2`. */
            key: components["schemas"]["Id"];
            /** Format: int32 */
            version: number;
        };
        Published: {
            results: components["schemas"]["PublishedMessage"][];
        };
        PublishedMessage: {
            /** @description Its `id` was in use, so nothing was published. */
            duplicate: boolean;
            id: components["schemas"]["Id"];
            /** @description The instances that it reached or started at once. */
            instances: components["schemas"]["Id"][];
        };
        /** @description Where the server posts the jobs of a queue. */
        Push: {
            timeout?: components["schemas"]["Duration"] | null;
            /** @description `http` or `https`, without a user or password. */
            url: string;
        };
        Queue: {
            counts: components["schemas"]["JobCounts"];
            name: string;
            /** @description Every setting, with defaults filled in. */
            settings: components["schemas"]["QueueDefinition"];
            status: components["schemas"]["QueueStatus"];
        };
        /** @description A setting that is left out has its default. */
        QueueDefinition: {
            /**
             * Format: int32
             * @description After this many failed attempts a job is faulted. The default is 5.
             */
            attempts?: number | null;
            backoff?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description The most jobs that are leased at once, over all workers. The default is no limit.
             */
            capacity?: number | null;
            deadline?: components["schemas"]["Duration"] | null;
            lease?: components["schemas"]["Duration"] | null;
            /**
             * Format: int64
             * @description Producers are refused when more jobs than this would wait. The default is no limit.
             */
            max_depth?: number | null;
            on_fault?: components["schemas"]["OnFault"] | null;
            order?: components["schemas"]["Order"] | null;
            push?: components["schemas"]["Push"] | null;
            /**
             * @description The most deliveries in any such period, spread evenly. The default is no limit.
             * @example 100/1m
             */
            rate?: string | null;
        };
        /** @description What the node that runs the namespace has seen of a queue. Rates and times cover the last one to two minutes. */
        QueueStatus: {
            /**
             * Format: double
             * @description New jobs a second.
             */
            arrival_rate: number;
            /** @description The first few keys that a faulted job blocks. */
            blocked_keys: components["schemas"]["BlockedKey"][];
            /**
             * Format: double
             * @description Jobs a second that were completed, aborted or faulted.
             */
            drain_rate: number;
            growth?: components["schemas"]["Growth"] | null;
            /** @description With a full capacity or busy workers: the jobs that have run longest. */
            longest_running: components["schemas"]["RunningJob"][];
            observed?: components["schemas"]["Duration"] | null;
            oldest_ready?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description Lease requests that wait for a job now.
             */
            polls: number;
            /** @description What `why` says of the queue. */
            reasons: components["schemas"]["Cause"][];
            run_time?: components["schemas"]["Percentiles"] | null;
            wait_time?: components["schemas"]["Percentiles"] | null;
            /** @description Those that wait for a job, or were heard from in the last 15 seconds; at most 100. */
            workers: string[];
        };
        /** @description Why an operator ends work. */
        Reason: {
            reason?: string | null;
        };
        /** @description `total` is always `done + skipped + remaining`. */
        Recovery: {
            action: components["schemas"]["RecoveryAction"];
            at: components["schemas"]["Time"];
            /** Format: int32 */
            batch?: number | null;
            /** Format: int64 */
            batches: number;
            by: string;
            created: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description Those that it acted on.
             */
            done: number;
            ended?: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description Those among `done` that have a new fault. It can still rise after the end.
             */
            failed_again: number;
            filter: components["schemas"]["FaultFilter"];
            finishes?: components["schemas"]["Time"] | null;
            id: components["schemas"]["Id"];
            name: string;
            /** @description Why it is paused or held up, or ended early. */
            note?: string | null;
            /** @description It is paused, because most of what it retried failed again. */
            paused_itself: boolean;
            rate?: string | null;
            reason?: string | null;
            /** Format: int64 */
            remaining: number;
            self_pause: boolean;
            /**
             * Format: int64
             * @description Those that had been resolved meanwhile, or that refused the action.
             */
            skipped: number;
            state: components["schemas"]["RecoveryState"];
            /** Format: int64 */
            total: number;
            until?: components["schemas"]["Time"] | null;
        };
        /** @enum {string} */
        RecoveryAction: "retry" | "abort";
        RecoveryBatch: {
            at: components["schemas"]["Time"];
            /** Format: int64 */
            done: number;
            /** Format: int64 */
            failed_again: number;
            /**
             * Format: int64
             * @description From 1.
             */
            number: number;
            /**
             * Format: int64
             * @description The position of its first item.
             */
            position: number;
            /** Format: int64 */
            skipped: number;
        };
        RecoveryItem: {
            fault: components["schemas"]["Id"];
            outcome: components["schemas"]["ItemOutcome"];
            /**
             * Format: int64
             * @description From 0. It also serves as a cursor.
             */
            position: number;
        };
        /** @description Without a rate, it goes as fast as it can. */
        RecoveryPace: {
            /** Format: int32 */
            batch?: number | null;
            /** @example 100/1m */
            rate?: string | null;
        };
        RecoveryPreview: {
            finishes?: components["schemas"]["Time"] | null;
            /** @description The ten largest groups of what the filter matches, by code and signature. */
            groups: components["schemas"]["FaultGroup"][];
            /** Format: int64 */
            total: number;
            /** @description Pauses, blackouts and open breakers in the way, and an end time that comes too soon. */
            warnings: components["schemas"]["Cause"][];
        };
        /** @enum {string} */
        RecoveryState: "scheduled" | "running" | "paused" | "finished" | "cancelled";
        /** @description Each result is accepted or refused by itself. */
        Results: {
            next?: components["schemas"]["NextLease"] | null;
            results: components["schemas"]["JobResult"][];
        };
        Retry: {
            /** @description For a step of a process: variables to set first, as seen from that step. */
            variables?: components["schemas"]["Variables"];
        };
        RunCounts: {
            /** Format: int64 */
            failed: number;
            /** Format: int64 */
            fired: number;
            /** Format: int64 */
            missed: number;
            /** Format: int64 */
            overlapped: number;
        };
        /** @enum {string} */
        RunOutcome: "fired" | "failed" | "missed" | "overlapped";
        RunningJob: {
            id: components["schemas"]["Id"];
            running: components["schemas"]["Duration"];
            worker?: string | null;
        };
        SavedSearch: {
            name: string;
            settings: components["schemas"]["SearchDefinition"];
        };
        Schedule: {
            counts: components["schemas"]["RunCounts"];
            /** @description Newest first; the last five of each outcome. */
            last: components["schemas"]["ScheduleRun"][];
            name: string;
            /** @description The next five slots. One in the past is still to be dealt with. */
            next: components["schemas"]["Time"][];
            /** @description What `why` says of the schedule. */
            reasons: components["schemas"]["Cause"][];
            settings: components["schemas"]["ScheduleDefinition"];
        };
        /** @description It has exactly one of `cron`, `every` and `at`. */
        ScheduleDefinition: {
            action: components["schemas"]["Action"];
            at?: components["schemas"]["Times"] | null;
            /** @description Five fields, or six with the seconds first. */
            cron?: string | null;
            every?: components["schemas"]["Duration"] | null;
            /** @description No slot is earlier. RFC 3339, or a date and time of `zone` such as `2030-12-24 18:00`. */
            from?: string | null;
            missed?: components["schemas"]["Missed"] | null;
            overlap?: components["schemas"]["Overlap"] | null;
            /** @description Every slot is earlier. */
            to?: string | null;
            /** @description Such as `Europe/Berlin`. The default is UTC. */
            zone?: string | null;
        };
        ScheduleRun: {
            /** @description When it was dealt with. */
            at: components["schemas"]["Time"];
            /** @description Who ran it out of turn. */
            by?: string | null;
            error?: string | null;
            id?: components["schemas"]["Id"] | null;
            last_slot: components["schemas"]["Time"];
            outcome: components["schemas"]["RunOutcome"];
            /** @description When it was due. */
            slot: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description Slots that are missed or overlapped in a row share an entry: so many, from `slot` to `last_slot`.
             */
            slots: number;
        };
        /**
         * @description What a pause covers.
         * @enum {string}
         */
        Scope: "everything" | "namespace" | "queue" | "process" | "schedule";
        /** @description A filter under a name. */
        SearchDefinition: {
            faults?: components["schemas"]["FaultFilter"] | null;
        };
        SetVariables: {
            variables: components["schemas"]["Variables"];
        };
        /** @enum {string} */
        Severity: "critical" | "warning" | "notice";
        /** @description What receivers check the server's signatures with. */
        SigningSecret: {
            /** @description `whsec_` and base64, as libraries for Standard Webhooks take it. */
            secret: string;
        };
        /** @description Starts one instance of the process in the path. */
        Start: {
            business_key?: string | null;
            variables?: components["schemas"]["Variables"];
            /** Format: int32 */
            version?: number | null;
            wait?: components["schemas"]["Duration"] | null;
        };
        Started: {
            id: components["schemas"]["Id"];
            process: string;
            state?: components["schemas"]["InstanceState"] | null;
            variables?: components["schemas"]["Variables"] | null;
            /** Format: int32 */
            version: number;
        };
        /** @description All of these instances are started, or none. */
        Starts: {
            instances: components["schemas"]["NewInstance"][];
        };
        /** @description A definition as it was stated, without defaults. */
        StatedDefinition: {
            definition: components["schemas"]["Json"];
            kind: components["schemas"]["DefinitionKind"];
            name: string;
        };
        Step: {
            element: string;
            fault?: components["schemas"]["Id"] | null;
            id: components["schemas"]["Id"];
            job?: components["schemas"]["Id"] | null;
            started: components["schemas"]["Time"];
            /** @description The step's local variables. */
            variables: components["schemas"]["Variables"];
            /** @description The timers and messages that would move this step. */
            waits: components["schemas"]["Wait"][];
        };
        /** @description The step of a process that a job belongs to. */
        Task: {
            business_key?: string | null;
            element: string;
            headers?: {
                [key: string]: string;
            };
            instance: components["schemas"]["Id"];
            process: string;
            /** Format: int32 */
            version: number;
        };
        /**
         * Format: date-time
         * @description An instant, in RFC 3339.
         */
        Time: string;
        /** @description Each is RFC 3339, or a date and time of the schedule's zone. */
        Times: string | string[];
        Token: {
            created: components["schemas"]["Time"];
            name: string;
            /** @description Only in the answer that creates the token. */
            secret?: string | null;
        };
        TraceEntry: {
            at: components["schemas"]["Time"];
            element: string;
            event: components["schemas"]["TraceEvent"];
            related?: components["schemas"]["Id"] | null;
            step: components["schemas"]["Id"];
        };
        /** @enum {string} */
        TraceEvent: "started" | "completed" | "interrupted" | "faulted" | "retried";
        Upcoming: {
            at: components["schemas"]["Time"];
            /** @description The timer's event. */
            element?: string | null;
            id?: components["schemas"]["Id"] | null;
            kind: components["schemas"]["UpcomingKind"];
            /** @description Of the queue, process, schedule or blackout. */
            name: string;
        };
        /** @enum {string} */
        UpcomingKind: "job" | "timer" | "timer_start" | "schedule" | "blackout_start" | "blackout_end";
        /** @description Variables by name. */
        Variables: {
            [key: string]: components["schemas"]["Json"];
        };
        Verdict: {
            accepted: boolean;
            /** @description Why not: `LEASE_LOST`, `ALREADY_COMPLETED` (by this very token), `JOB_NOT_FOUND`, `INVALID_ARGUMENT`, `TOO_LARGE`. */
            code?: string | null;
            detail?: string | null;
            id: components["schemas"]["Id"];
        };
        /** @description The answer to results or heartbeats, in their order. */
        Verdicts: {
            next?: components["schemas"]["Leased"] | null;
            results: components["schemas"]["Verdict"][];
        };
        Wait: {
            due?: components["schemas"]["Time"] | null;
            /** @description The catch or boundary event. */
            element: string;
            key?: string | null;
            message?: string | null;
        };
        Why: {
            /** @description Empty when nothing holds the work up, or it has ended. */
            reasons: components["schemas"]["Cause"][];
            /** @description What the id or name stands for, such as `job 12 (waiting)`. A name may stand for several things. */
            subjects: string[];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    apply: {
        parameters: {
            query?: {
                /** @description Say what would change, and change nothing. */
                dry_run?: boolean;
                /** @description Go ahead even if that undoes a live edit. */
                overwrite?: boolean;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Files"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Applied"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    atomic: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Atomic"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AtomicResults"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_blackouts: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Blackout"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Blackout"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BlackoutDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Blackout"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    end_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_channels: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Channel"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChannelDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    test_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChannelTest"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_definitions: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_StatedDefinition"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    doctor: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Checkup"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_faults: {
        parameters: {
            query?: {
                /** @description A saved search, which the other fields narrow. */
                search?: string;
                /** @description The default is `needs_recovery`. */
                category?: "needs_recovery" | "not_recoverable" | "recovered" | "retried_automatically" | "any";
                type?: "system" | "business" | "expression" | "lapsed_lease";
                code?: string;
                signature?: string;
                process?: string;
                version?: number;
                element?: string;
                queue?: string;
                worker?: string;
                target?: string;
                policy?: string;
                instance?: string;
                business_key?: string;
                /** @description Raised at this time or later. */
                since?: string;
                /** @description Raised before this time. */
                before?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Fault"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    group_faults: {
        parameters: {
            query?: {
                /** @description A saved search, which the other fields narrow. */
                search?: string;
                /** @description The default is `needs_recovery`. */
                category?: "needs_recovery" | "not_recoverable" | "recovered" | "retried_automatically" | "any";
                type?: "system" | "business" | "expression" | "lapsed_lease";
                code?: string;
                signature?: string;
                process?: string;
                version?: number;
                element?: string;
                queue?: string;
                worker?: string;
                target?: string;
                policy?: string;
                instance?: string;
                business_key?: string;
                /** @description Raised at this time or later. */
                since?: string;
                /** @description Raised before this time. */
                before?: string;
                /** @description Fields of a filter, with commas between them. The default is `code,signature`. */
                by?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FaultGroups"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Fault"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abort_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retry_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Retry"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_history: {
        parameters: {
            query?: {
                kind?: string;
                name?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_HistoryEntry"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_instances: {
        parameters: {
            query?: {
                process?: string;
                state?: "active" | "faulted" | "completed" | "cancelled";
                business_key?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Instance"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_instances: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Starts"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ids"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["InstanceDetail"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fire_timer: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FireTimer"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_trace: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_TraceEntry"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_variables: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetVariables"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_jobs: {
        parameters: {
            query?: {
                queue?: string;
                state?: "waiting" | "leased" | "faulted" | "completed" | "aborted";
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Job"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    heartbeats: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Heartbeats"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verdicts"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    results: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Results"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verdicts"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abort_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    release_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retry_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Retry"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run_job_now: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    publish_messages: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Messages"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_namespaces: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_everything: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_pauses: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Pause"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_processes: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Process"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Process"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Start"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_versions: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ProcessVersion"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_model: {
        parameters: {
            query?: {
                /** @description The default is the newest. */
                version?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/xml": string;
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_queues: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QueueDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    amend_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QueueDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    enqueue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Enqueue"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ids"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    lease: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LeaseRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Leased"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_recoveries: {
        parameters: {
            query?: {
                state?: "scheduled" | "running" | "paused" | "finished" | "cancelled";
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRecovery"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_recovery_batches: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RecoveryBatch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_recovery_items: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RecoveryItem"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pace_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RecoveryPace"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    preview_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRecovery"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RecoveryPreview"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_everything: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_schedules: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Schedule"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ScheduleDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ids"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_searches: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_SavedSearch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_search: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedSearch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_search: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SearchDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedSearch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_search: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_signing_secret: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SigningSecret"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_tokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Token"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Token"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revoke_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_upcoming: {
        parameters: {
            query?: {
                /** @description Only this kind. */
                kind?: "job" | "timer" | "timer_start" | "schedule" | "blackout_start" | "blackout_end";
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Upcoming"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    why: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                what: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Why"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
