-- Sends one request again and again: METHOD PATH KEY BODY_FILE. In the path, the key and the body,
-- @N@ stands for a number that is new each time.
local method, path, key, body
local serial = 0

function init(args)
    method, path, key = args[1], args[2], args[3]
    body = assert(io.open(args[4], "rb")):read("*a")
    serial = os.time() % 100000 * 1000000
    varies = (path .. key .. body):find("@N@", 1, true)
end

local function numbered(text)
    return (text:gsub("@N@", function() serial = serial + 1 return ("%d"):format(serial) end))
end

function request()
    if varies or not built then
        built = wrk.format(method, numbered(path),
                           key ~= "" and { Authorization = "Bearer " .. numbered(key) } or {},
                           #body > 0 and numbered(body) or nil)
    end
    return built
end
