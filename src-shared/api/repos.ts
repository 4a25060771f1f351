export const reposApi = {}
