-- What the site's queues do and Slurm's partitions cannot say. Written by qferry convert.
--
-- Edit the table freely, and keep to constants so that qferry can read it back. slurmctld
-- loads this file again when it changes. Each entry of `queues` is a partition, and may have:
--
--   routes            the job goes on to the first of these partitions that takes it
--   routed_only       takes jobs only by way of a route
--   users             only these may submit; `denied_users` may not
--   groups            members of these Unix groups may submit too (see also AllowGroups)
--   batch_only, interactive_only, no_exclusive
--   min, max          minutes, nodes, cpus, gpus, memory (MB, for the job), memory_per_task
--   defaults          arch, features, minutes, nodes, tasks, tasks_per_node, memory_per_node,
--                     memory_per_cpu, gres, licenses, account, qos, requeue, exclusive
--
-- Only what a job asks for is held against min and max. A partition's MaxTime, MaxNodes,
-- AllowGroups and State count too; they are in slurm.conf.

-- BEGIN SITE TABLE
local site = {
  memory_unknown = true,
  queues = {
    ["long"] = {
      users = { "ann", "bob" },                   -- qmgr.txt:12
    },
  },
}
-- END SITE TABLE

-- The code below is the same for every site. It runs on Lua 5.1 to 5.4.

local queues = site.queues or {}
local TAKES_JOBS = 1 -- the low bit of a partition's state

local MEASURES = {
  { "minutes", "minutes", slurm.ESLURM_INVALID_TIME_LIMIT },
  { "nodes", "nodes", slurm.ESLURM_INVALID_NODE_COUNT },
  { "cpus", "CPUs" },
  { "gpus", "GPUs" },
  { "memory", "MB of memory" },
  { "memory_per_task", "MB of memory for each task" },
}

local function contains(list, wanted)
  for _, item in ipairs(list or {}) do
    if item == wanted then return true end
  end
  return false
end

local function words(text, pattern)
  local list = {}
  for word in string.gmatch(text or "", pattern) do list[#list + 1] = word end
  return list
end

-- A number that the job did not give arrives as a marker.
local function given(value, marker)
  if value ~= marker then return value end
end

local function gpus_in(tres)
  for item in string.gmatch(tres or "", "[^,]+") do
    if item:find("^gres[:/]gpu") or item:find("^gpu") then
      return tonumber(item:match("[:=](%d+)$")) or 1
    end
  end
end

local function asked_for(job)
  local nodes = given(job.min_nodes, slurm.NO_VAL)
  local tasks = given(job.num_tasks, slurm.NO_VAL)
  local tasks_per_node = given(job.ntasks_per_node, slurm.NO_VAL16)
  local names_cpus = tasks or tasks_per_node or given(job.cpus_per_task, slurm.NO_VAL16)
  local asked = { minutes = given(job.time_limit, slurm.NO_VAL), nodes = nodes }
  if asked.minutes == 0 then asked.minutes = slurm.INFINITE end

  nodes = nodes or 1
  tasks = tasks or nodes * (tasks_per_node or 1)
  local cpus = math.max(given(job.min_cpus, slurm.NO_VAL) or 1, tasks)
  asked.cpus = (names_cpus or nodes > 1) and cpus or nil
  asked.names_cpus = names_cpus

  local per_node, per_task = gpus_in(job.tres_per_node), gpus_in(job.tres_per_task)
  asked.gpus = gpus_in(job.tres_per_job) or (per_node and per_node * nodes)
    or (per_task and per_task * tasks)

  if job.min_mem_per_cpu then
    asked.memory = job.min_mem_per_cpu * cpus
  elseif job.min_mem_per_node then -- 0 is all of a node's
    asked.memory = job.min_mem_per_node == 0 and math.huge or job.min_mem_per_node * nodes
  end
  asked.memory_per_task = asked.memory and asked.memory / tasks
  return asked
end

local function ask_id(option, uid)
  local id = io.popen(string.format("id %s %.0f", option, uid))
  local names = words(id:read("*a"), "%S+")
  id:close()
  return names
end

local function in_any_group(uid, groups)
  if not groups then return false end
  for _, group in ipairs(ask_id("-Gn", uid)) do
    if contains(groups, group) then return true end
  end
  return false
end

local function may_submit(queue, user)
  if user.id == 0 then return true end
  if contains(queue.denied_users, user.name) then return false end
  return not queue.users or contains(queue.users, user.name) or in_any_group(user.id, queue.groups)
end

local function outside_limits(queue, partition, asked)
  local least, most = queue.min or {}, queue.max or {}
  local own = { minutes = partition.max_time, nodes = partition.max_nodes }
  for _, measure in ipairs(MEASURES) do
    local key, unit, code = measure[1], measure[2], measure[3]
    local amount, limit = asked[key], most[key] or own[key]
    if amount and limit and amount > limit then
      return string.format("allows at most %.0f %s", limit, unit), code
    elseif amount and least[key] and amount < least[key] and (key ~= "cpus" or asked.names_cpus) then
      return string.format("needs at least %.0f %s", least[key], unit), code
    end
  end
end

-- Why a partition does not take a job, and the error code; nothing if it does.
local function objection(name, request, is_routed)
  -- Slurm lists only the partitions whose AllowGroups let the user in.
  local queue, partition, job = queues[name] or {}, request.partitions[name], request.job
  if not partition then
    return "does not exist, or is not open to you", slurm.ESLURM_ACCESS_DENIED
  elseif not may_submit(queue, request.user) then
    return "is not open to you", slurm.ESLURM_ACCESS_DENIED
  elseif partition.state_up % 2 ~= TAKES_JOBS then
    return "takes no new jobs"
  elseif queue.routed_only and not is_routed then
    return "takes jobs only from a routing queue", slurm.ESLURM_ACCESS_DENIED
  elseif queue.batch_only and request.is_interactive then
    return "takes no interactive jobs"
  elseif queue.interactive_only and request.is_interactive == false then
    return "takes only interactive jobs"
  elseif queue.no_exclusive and job.shared == slurm.JOB_SHARED_NONE then
    return "takes no exclusive jobs"
  end
  return outside_limits(queue, partition, asked_for(job))
end

local function require_feature(job, feature)
  if not job.features or job.features == "" then
    job.features = feature
  elseif job.features:find("|") and not job.features:find("[%[(]") then
    job.features = "(" .. job.features .. ")&" .. feature
  else
    job.features = job.features .. "&" .. feature
  end
end

local function names_arch(job)
  for _, feature in ipairs(words(job.features, "[%w_.-]+")) do
    if contains(site.arches, feature) then return true end
  end
  return false
end

local function apply_size(job, defaults)
  local nodes, per_node = defaults.nodes, defaults.tasks_per_node
  local tasks = defaults.tasks or (nodes or 1) * (per_node or 1)
  if nodes then job.min_nodes, job.max_nodes = nodes, nodes end
  if per_node then job.ntasks_per_node, job.pn_min_cpus = per_node, per_node end
  job.num_tasks, job.min_cpus = tasks, tasks
end

local function apply_defaults(job, defaults)
  local asked = asked_for(job)
  if defaults.features and not job.features then job.features = defaults.features end
  if defaults.arch and not names_arch(job) then require_feature(job, defaults.arch) end
  if defaults.minutes and not asked.minutes then job.time_limit = defaults.minutes end
  if (defaults.nodes or defaults.tasks) and not (asked.nodes or asked.cpus) then
    apply_size(job, defaults)
  end
  if defaults.memory_per_node and not asked.memory then
    job.min_mem_per_node = defaults.memory_per_node
  elseif defaults.memory_per_cpu and not asked.memory then
    job.min_mem_per_cpu = defaults.memory_per_cpu
  end
  if defaults.gres and not (job.tres_per_node or asked.gpus) then
    job.tres_per_node = defaults.gres:gsub("[^,]+", "gres:%0")
  end
  for _, key in ipairs({ "licenses", "account", "qos" }) do
    if defaults[key] and not job[key] then job[key] = defaults[key] end
  end
  if defaults.requeue ~= nil and job.requeue == slurm.NO_VAL16 then
    job.requeue = defaults.requeue and 1 or 0
  end
  if defaults.exclusive and job.shared == slurm.NO_VAL16 then job.shared = slurm.JOB_SHARED_NONE end
end

-- A job's changes are kept apart until its partition is settled, so a route can be backed out of.
local function draft_of(job)
  return setmetatable({}, { __index = function(_, key) return job[key] end })
end

-- The partition in which a job ends up, and the job with the defaults met on the way.
local function destination(name, request, visited, objections)
  local why, code = objection(name, request, next(visited) ~= nil)
  if visited[name] then why = "was tried already" end
  if why then
    objections[#objections + 1] = { text = name .. " " .. why, code = code }
    return nil
  end
  visited[name] = true
  local queue, before = queues[name] or {}, request.job
  local job = draft_of(before)
  apply_defaults(job, queue.defaults or {})
  local reached, changes = not queue.routes and name, {}
  request.job = job
  for _, onward in ipairs(queue.routes or {}) do
    if not reached then reached, changes = destination(onward, request, visited, objections) end
  end
  request.job = before
  if not reached then return nil end
  for key, value in pairs(job) do
    if changes[key] == nil then changes[key] = value end
  end
  return reached, changes
end

local function refuse(objections)
  local texts = {}
  for _, each in ipairs(objections) do texts[#texts + 1] = "partition " .. each.text end
  slurm.log_user("%s", #texts > 0 and table.concat(texts, "; ") or "the route leads nowhere")
  return objections[1] and objections[1].code or slurm.ERROR
end

local function candidates(job, partitions)
  if job.partition and job.partition ~= "" then return words(job.partition, "[^,]+") end
  if site.default_queues then return site.default_queues end
  for name, partition in pairs(partitions) do
    if partition.flag_default == 1 then return { name } end
  end
  return {}
end

-- Of several partitions, the job stays in those that take it, with the first one's defaults.
local function place(names, request)
  local reached, changes, objections = {}, nil, {}
  for _, typed in ipairs(names) do
    local name, its_changes = destination((site.aliases or {})[typed] or typed, request, {}, objections)
    if name and not contains(reached, name) then
      reached[#reached + 1] = name
      changes = changes or its_changes
    end
  end
  return reached, changes, objections
end

function slurm_job_submit(job, partitions, submit_uid)
  local names = candidates(job, partitions)
  if #names > 0 then
    local reached, changes, objections = place(names, {
      job = job,
      partitions = partitions,
      user = { id = job.user_id, name = job.user_name },
      is_interactive = job.script == nil,
    })
    if #reached == 0 then return refuse(objections) end
    job.partition = job.partition and table.concat(reached, ",") or reached[1]
    for key, value in pairs(changes) do job[key] = value end
  end
  if site.memory_unknown and (job.min_mem_per_node or job.min_mem_per_cpu) then
    -- A node with no RealMemory has 1 MB, so Slurm would refuse every request for memory.
    job.min_mem_per_node = 0
  end
  return slurm.SUCCESS
end

-- A change must leave the job within its partition's rules, as a new job would have to be.
function slurm_job_modify(change, job, partitions, modify_uid)
  local UNSET = {
    time_limit = slurm.NO_VAL, min_nodes = slurm.NO_VAL, num_tasks = slurm.NO_VAL,
    min_cpus = slurm.NO_VAL, ntasks_per_node = slurm.NO_VAL16, cpus_per_task = slurm.NO_VAL16,
  }
  local merged, resized = { shared = change.shared }, false
  for key, marker in pairs(UNSET) do
    resized = resized or change[key] ~= marker
    merged[key] = given(change[key], marker) or marker
  end
  local memory = (change.min_mem_per_node or change.min_mem_per_cpu) and change
  if modify_uid == 0 or not (change.partition or resized or memory) then return slurm.SUCCESS end

  if change.partition then
    merged.time_limit = given(merged.time_limit, slurm.NO_VAL) or job.time_limit
    merged.num_tasks = given(merged.num_tasks, slurm.NO_VAL) or job.min_cpus
    if not memory and not site.memory_unknown then memory = job end
  end
  if memory then
    merged.min_mem_per_node, merged.min_mem_per_cpu = memory.min_mem_per_node, memory.min_mem_per_cpu
  end
  -- Slurm knows the owner's name for a new job, and for a waiting one only the number.
  local owner = { id = job.user_id, name = job.user_name or ask_id("-un", job.user_id)[1] }
  local request = { job = merged, partitions = partitions, user = owner }
  if not change.partition then
    for _, name in ipairs(words(job.partition, "[^,]+")) do
      local why, code = outside_limits(queues[name] or {}, {}, asked_for(merged))
      if why then return refuse({ { text = name .. " " .. why, code = code } }) end
    end
    return slurm.SUCCESS
  end
  merged.features = change.features or job.features
  local reached, changes, objections = place(words(change.partition, "[^,]+"), request)
  if #reached == 0 then return refuse(objections) end
  change.partition = table.concat(reached, ",")
  if changes.features then change.features = changes.features end
  return slurm.SUCCESS
end

return slurm.SUCCESS
